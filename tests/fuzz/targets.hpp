#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Each of the project's own parsers, with what is done to its result.
namespace texprobe::fuzz {

struct Target {
  std::string name;
  /// It may throw InputError. Anything else that goes wrong is a bug.
  void (*read)(const std::string& bytes);
  /// Inputs that it accepts.
  std::vector<std::string> seeds;

  [[nodiscard]] bool accepts(const std::string& bytes) const;
};

std::vector<Target> all_targets();

}  // namespace texprobe::fuzz
