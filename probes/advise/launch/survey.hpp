#pragma once

#include <string>
#include <vector>

#include "probes/advise/advise.hpp"
#include "probes/advise/launch/kernel.hpp"
#include "probes/advise/launch/reads.hpp"
#include "probes/advise/launch/surrounding.hpp"
#include "probes/core/study/campaign.hpp"

namespace texprobe::advise::launches {

/// The user's kernel, and how to compile it.
struct KernelSource {
  std::string file;
  /// As `--kernel` gives it.
  std::string kernel;
  std::string text;
  std::vector<std::string> options{};
  /// See DeviceCode.
  std::string libraries{};

  /// Compiles `text`, alone or within `code`. Throws as `compile_named` does.
  [[nodiscard]] Compiled compile(const std::vector<std::string>& names,
                                 const std::optional<Surrounding>& code = {}) const;
};

/// What may change about a kernel's threads.
enum class Freedom : std::uint8_t { none, order, blocks };

/// What the compiler shows of a kernel with one launch.
struct Survey {
  /// With its scalars converted to the parameters' types, and without links that are only numbers.
  std::shared_ptr<const KernelLaunch> launch{};
  /// The textures among its arguments.
  std::vector<Image> images;
  Freedom freedom = Freedom::blocks;
  /// Whether its threads share memory or a barrier.
  bool cooperates = false;
  bool has_atomics = false;
  /// Whether it may fetch through a handle that is not among its arguments.
  bool hides_fetches = false;
  Build baseline{};
  std::optional<Build> runs_first{};
  /// Sentences on what stays as it is, and why.
  std::vector<std::string> limits{};
};

/// Throws InputError if `launch` does not suit the kernel, and CompileError.
Survey survey_of(const KernelSource& source, KernelLaunch launch, const Log& log);

/// The kernel, and then the launch's constants, as `compile_named` takes them.
std::vector<std::string> names_in(const std::string& kernel, const KernelLaunch& launch);

}  // namespace texprobe::advise::launches
