#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "host/teaching/labs/handouts.hpp"

/// The feedback on a sheet that needs no device.
namespace texprobe::lab {

struct Feedback {
  std::string key;
  /// "right", "wrong", "blank", "unreadable" or "unchecked". `check_for_sense` says "readable" in
  /// place of "right".
  std::string verdict;
  std::string hint;
  /// The answer is wrong for this device, but may be a right reading of another.
  bool fits_elsewhere = false;

  [[nodiscard]] bool passes() const {
    return verdict == "right" || verdict == "readable" || verdict == "unchecked";
  }
};

/// No L1 is smaller, so a smaller capacity was meant in KiB.
inline constexpr double least_capacity_bytes = 1024;

inline constexpr auto lacks_unit =
    "Is the unit missing? A bare number counts as bytes. Add KiB if you mean that.";
inline constexpr auto in_texels =
    "Is that in texels? The sheet asks for bytes, and a texel has four.";
inline constexpr auto name_only_one = "Name one path and filter only. If several tie, any will do.";

/// The feedback on an answer that is "blank", "unreadable", or "wrong" because it `says_nothing`.
/// There is none on an amount or a path.
std::optional<Feedback> fault_in(const Question& question, const Answers& answers);

struct FilledSheet {
  /// Nothing on the sheet of a mystery cache.
  std::optional<Lab> lab;
  Answers answers;
};

/// Throws InputError if `bytes` name neither a lab nor a student.
FilledSheet filled_sheet_from(std::string_view bytes);

/// Whether each answer is there, is readable, and could be right on some device. A mystery cache's
/// sheet gets no other check, since more would let a student find the answers by guessing.
std::vector<Feedback> check_for_sense(const FilledSheet& sheet);

}  // namespace texprobe::lab
