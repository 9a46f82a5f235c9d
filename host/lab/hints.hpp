#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "handouts.hpp"

/// What can be said of a sheet without any device.
namespace texprobe::lab {

/// No L1 is smaller, so a smaller capacity was meant in KiB.
inline constexpr double least_capacity_bytes = 1024;

inline constexpr auto lacks_unit =
    "Is the unit missing? A bare number counts as bytes. Add KiB if you mean that.";
inline constexpr auto in_texels =
    "Is that in texels? The sheet asks for bytes, and a texel has four.";
inline constexpr auto name_only_one = "Name one path and filter only. If several tie, any will do.";

/// The feedback on an answer that is "blank" or "unreadable"; nothing on any other.
std::optional<Feedback> fault_in(const Question& question, const Answers& answers);

struct FilledSheet {
  /// Nothing on the sheet of a mystery cache.
  std::optional<Lab> lab;
  Answers answers;
};

/// Throws InputError if `bytes` name neither a lab nor a student.
FilledSheet filled_sheet_from(std::string_view bytes);

/// Whether each answer is there, is readable, and could be right on some device. That is all the
/// check of a mystery sheet, since anything more would let a student guess.
std::vector<Feedback> check_for_sense(const FilledSheet& sheet);

}  // namespace texprobe::lab
