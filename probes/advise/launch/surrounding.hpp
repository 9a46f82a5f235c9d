#pragma once

#include <string>
#include <utility>
#include <vector>

namespace texprobe::advise::launches {

/// The code through which a user's kernel, unchanged, becomes part of one of texprobe's.
struct Surrounding {
  std::string above{};
  /// The name of each macro that is in force for the user's code, and what it stands for.
  std::vector<std::pair<std::string, std::string>> macros{};
  std::string below{};

  auto operator<=>(const Surrounding&) const = default;
};

/// What goes above the user's code and what goes below it, with the directives for the macros. They
/// also make each kernel there a function that another can call.
std::pair<std::string, std::string> texts_for_nvcc(const Surrounding& code);
std::pair<std::string, std::string> texts_for_nvrtc(const Surrounding& code);

}  // namespace texprobe::advise::launches
