#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "answer_sheet.hpp"
#include "texprobe/findings.hpp"

/// The labs in labs/, which the build copies into the program, and their questions.
namespace texprobe::lab {

/// Without a GPU the labs replay this recording, and what it lacks is simulated by the twin of the
/// other.
inline constexpr auto labs_recording = "builtin:labs";
inline constexpr auto labs_twin = "builtin:h100";
inline constexpr auto twin_stood_in =
    "the labs' recording lacks this experiment, so the H100's twin simulated all of this output";

inline std::string labs_device() { return std::string{"replay:"} + labs_recording; }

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
  /// Cycles that come from another run may lie this factor beyond the estimate's interval.
  double slack = 1;
  /// A table's mean may lie this factor above the interval, which leaves out the slowest fetches.
  double tail = 1;
  /// The `given` of a like estimate that lies within the slack. An answer nearer to it is wrong.
  Labels rival;
  /// The handout's sweep for an edge goes in steps of this size, or doubles. Its last row before
  /// the edge is right too.
  double step = 0;
  bool doubling = false;
  std::string hint;

  [[nodiscard]] bool has_own_device() const {
    return command.find("--device") != std::string::npos;
  }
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

/// That of a lab's number, or of "mystery".
std::string_view handout_called(std::string_view name);

/// The lines of its `sh` blocks, which run as they stand.
std::string commands_of(std::string_view handout);

/// `device` is what the student measures, if that is known.
Sheet sheet_for(const Lab& lab, const std::string& device = "");

/// The rows that must be read from a lab's sheet.
std::vector<std::string> keys_of(const Lab& lab);

struct Feedback {
  std::string key;
  /// "right", "wrong", "blank", "unreadable", "unchecked"; or "readable" if only that was asked.
  std::string verdict;
  std::string hint;
  /// It is wrong here, but may be a right reading of another device.
  bool fits_elsewhere = false;

  [[nodiscard]] bool passes() const {
    return verdict == "right" || verdict == "readable" || verdict == "unchecked";
  }
};

}  // namespace texprobe::lab
