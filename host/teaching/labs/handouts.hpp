#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "host/teaching/labs/answer_sheet.hpp"
#include "texprobe/findings.hpp"

/// The labs in labs/, which the build copies into the program, and their questions.
namespace texprobe::lab {

/// Without a GPU the labs replay `labs_recording`. The twin of `labs_twin` simulates any command
/// that needs an experiment which was not recorded.
inline constexpr auto labs_recording = "builtin:labs";
inline constexpr auto labs_twin = "builtin:h100";
inline constexpr auto twin_stood_in =
    "the labs' recording lacks this experiment, so the H100's twin simulated all of this output";

inline std::string labs_device() { return std::string{"replay:"} + labs_recording; }

/// A question whose right answer is one of texprobe's estimates for the student's device.
struct LabQuestion {
  Question question;
  /// The words after `texprobe` of the command whose findings have the answer.
  std::string command;
  std::string estimate;
  Labels given;
  /// If the estimate is a shape: the axis asked about, and what its texels are multiplied by.
  std::size_t axis = 0;
  double scale = 1;
  /// Cycles that come from another run may lie this factor beyond the estimate's interval.
  double slack = 1;
  /// A table's mean may lie this factor above the interval, which leaves out the slowest fetches.
  double tail = 1;
  /// The `given` of a similar estimate that lies within the slack. An answer nearer to it is wrong.
  Labels rival;
  /// The handout's sweep goes in steps of `step`, or doubles. Its last row below the estimate is a
  /// right answer too.
  double step = 0;
  bool doubling = false;
  std::string hint;
};

struct Lab {
  std::string number;
  std::string title;
  std::string_view handout;
  std::vector<LabQuestion> questions;

  /// `device` is what the student measures, if that is known.
  [[nodiscard]] Sheet sheet(const std::string& device = "") const;
};

std::vector<Lab> all_labs();

/// Throws InputError, listing the choices, if there is none.
Lab lab_numbered(std::string_view number);

/// `name` is a lab's number, or "mystery".
std::string_view handout_called(std::string_view name);

/// The `sh` blocks of `handout`, as one shell script.
std::string commands_of(std::string_view handout);

}  // namespace texprobe::lab
