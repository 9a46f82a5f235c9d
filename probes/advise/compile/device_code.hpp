#pragma once

#include <functional>
#include <string>
#include <vector>

namespace texprobe::advise {

/// What NVRTC can compile of a whole program.
struct DeviceCode {
  /// The `#include`s of the toolkit's libraries that it needs, which can come before all else.
  std::string libraries;
  /// The program with blanks in place of the rest, so that every line keeps its number.
  std::string text;
  /// The headers that are missing, or are only for the host, as the source writes them.
  std::vector<std::string> left_out{};
  /// The kernel, and the functions and classes that it reaches which read a texture or a thread's
  /// position.
  std::vector<std::string> readers{};
};

/// Takes from the `text` of `file` the other kernels, the host's functions, and whatever else does
/// not compile and is not needed by `kernel`. If something needed does not compile, the result does
/// not either. `compile` throws CompileError, and is called from several threads.
DeviceCode device_code_of(const std::string& file, const std::string& text,
                          const std::string& kernel,
                          const std::function<void(const DeviceCode&)>& compile);

/// "render", for "volume::render<float, 4>".
std::string plain_name(const std::string& kernel);

}  // namespace texprobe::advise
