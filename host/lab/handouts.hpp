#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "answer_sheet.hpp"
#include "texprobe/findings.hpp"

/// The labs in labs/, which the build copies into the program.
namespace texprobe::lab {

/// A question that the device itself can answer.
struct LabQuestion {
  Question question;
  /// The words after `texprobe` of the command whose findings have the answer.
  std::string command;
  std::string estimate;
  Labels given;
  /// If the estimate is a shape: the axis asked about, and what its texels are multiplied by.
  std::size_t axis = 0;
  double scale = 1;
  /// An answer may lie this factor beyond the estimate's interval.
  double slack = 1;
  std::string hint;
};

struct Lab {
  std::string number;
  std::string title;
  std::string_view handout;
  std::vector<LabQuestion> questions;
};

std::vector<Lab> all_labs();

/// Throws InputError, listing the choices, if there is none.
Lab lab_numbered(std::string_view number);

/// The lines of the handout's `sh` blocks, which run as they stand.
std::string commands_of(const Lab& lab);

std::string sheet_for(const Lab& lab);

}  // namespace texprobe::lab
