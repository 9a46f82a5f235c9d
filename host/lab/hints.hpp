#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "texprobe/findings.hpp"

/// Feedback on a student's own sheet, which never gives an answer away.
namespace texprobe::lab {

struct Feedback {
  std::string key;
  /// "right", "wrong", "blank", "unreadable", "unchecked"; or "readable" on a mystery sheet.
  std::string verdict;
  std::string hint;

  [[nodiscard]] bool passes() const {
    return verdict == "right" || verdict == "readable" || verdict == "unchecked";
  }
};

/// The findings of `texprobe COMMAND` on the student's device.
using RunCommand = std::function<Findings(const std::string& command)>;

/// A lab's sheet is held to the device's findings. A mystery sheet is only checked for sense, since
/// anything more would let a student guess. Throws InputError if `bytes` are neither.
std::vector<Feedback> check_sheet(std::string_view bytes, const RunCommand& run);

}  // namespace texprobe::lab
