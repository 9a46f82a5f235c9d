#pragma once

#include <map>
#include <optional>
#include <string>

#include "texprobe/comparison.hpp"

namespace texprobe {

/// Another tool's curve has no conditions, so it is compared under those of a recording.
struct Counterparts {
  /// The recording's estimate for each of the curve's names that has one.
  std::map<std::string, const Estimate*> by_name;
  /// What the reader must know of that choice, in sentences.
  std::string account;
};

/// `path` is how the curve was read, if the user knows.
Counterparts counterparts_of(const Findings& curve, const Findings& recording,
                             std::optional<Path> path);

}  // namespace texprobe
