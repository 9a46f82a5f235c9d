#pragma once

#include <span>
#include <string>
#include <vector>

#include "texprobe/detail/embedded.hpp"
#include "texprobe/detail/units.hpp"

namespace texprobe::advise {

/// Its text is the compiler's own, in several lines.
struct CompileError : InputError {
  using InputError::InputError;
  /// The format and the macros that it failed with.
  std::string variant;
};

/// The option that compiles for an `architecture` such as 75: to machine code, or to PTX if that
/// is asked for or the GPU is newer than NVRTC. Throws InputError if it is older than NVRTC allows.
std::string target_option(int architecture, bool ptx = false);

/// While it lives, sources that start with the same headers and `#pragma nv_hdrstop` share one
/// reading of them. NVRTC reads in one thread at a time, and takes a second for some of CUDA's.
class PrecompiledHeaders {
 public:
  PrecompiledHeaders();
  PrecompiledHeaders(const PrecompiledHeaders&) = delete;
  PrecompiledHeaders& operator=(const PrecompiledHeaders&) = delete;
  ~PrecompiledHeaders();

  /// None for an NVRTC before 12.8, which cannot do this.
  [[nodiscard]] std::vector<std::string> options() const;

 private:
  std::string folder_;
};

struct Compiled {
  /// What the driver loads: machine code, or else the PTX.
  std::string code;
  std::string ptx;
  /// The symbol of each name that was asked for.
  std::vector<std::string> symbols;
};

/// Compiles `text`, which may include the `headers`, with the kernels and variables that `names`
/// spell in C++. Several threads may call this at once. Throws CompileError, or InputError if NVRTC
/// is missing or broken.
Compiled compile_named(const std::string& text, std::span<const EmbeddedFile> headers,
                       const std::vector<std::string>& options,
                       const std::vector<std::string>& names);

/// The same, for its `code` alone.
std::string compile(const std::string& text, std::span<const EmbeddedFile> headers,
                    const std::vector<std::string>& options);

}  // namespace texprobe::advise
