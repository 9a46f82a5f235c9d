#pragma once

#include <optional>
#include <set>
#include <string_view>

#include "texprobe/detail/path.hpp"

namespace texprobe::lab {

/// The ways to read an image that an answer names.
struct Choices {
  std::set<Path> paths;
  /// Whether the answer says that the hardware filters, and whether it says the opposite.
  bool filtered = false;
  bool unfiltered = false;

  [[nodiscard]] bool several() const { return paths.size() > 1 || (filtered && unfiltered); }
};

/// Takes "__ldg", "Array 2D (linear)", "the filtered array" or "global or tex1d". It gives nothing
/// if `answer` names no path, or has a word that might change the meaning, such as "not".
std::optional<Choices> choices_in(std::string_view answer);

}  // namespace texprobe::lab
