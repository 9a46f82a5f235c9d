#pragma once

#include <functional>
#include <optional>

#include "host/teaching/classes/handed_in.hpp"
#include "host/teaching/classes/marks.hpp"
#include "host/teaching/classes/student.hpp"
#include "host/teaching/labs/answer_key.hpp"

namespace texprobe::lab {

/// What is being graded: the mystery caches, or one lab. A student is a position in the roster.
struct Exercise {
  /// The lab's number; nothing for the mystery caches.
  std::optional<std::string> lab;
  bool sealed = false;
  std::vector<Question> questions;
  /// The mark for each question; none if the sheet has a stamp that is not this student's.
  std::function<std::vector<Mark>(std::size_t student, const Answers&)> marks;
  /// The student whose stamp a sheet has. A lab's sheets have no stamps.
  std::function<std::optional<std::size_t>(const Answers&)> issued_to = [](const Answers&) {
    return std::nullopt;
  };
};

/// Whether a sheet is of a sealed cache; nothing if it has neither a stamp nor a `walk` row.
std::optional<bool> is_of_sealed_cache(const Answers& answers);

/// The caches are sealed ones if `sealed`, or if at least half of the sheets in `files` say so.
Exercise mystery_exercise(std::span<const Student> students, const std::string& secret,
                          std::span<const HandedIn> files, bool sealed);

/// A right answer earns a point, and a question that the device does not decide counts for nobody.
/// If `vouched`, the instructor has said that the sheets which name no device are of `device`.
Exercise lab_exercise(const Lab& lab, const LabDevice& device, bool vouched, const RunCommand& run);

}  // namespace texprobe::lab
