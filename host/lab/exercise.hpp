#pragma once

#include <functional>
#include <optional>

#include "handed_in.hpp"
#include "lab_marker.hpp"
#include "marks.hpp"

namespace texprobe::lab {

/// What is being graded: the mystery caches, or one lab. Students go by their place in the roster.
struct Exercise {
  std::vector<Question> questions;
  /// What a sheet is called if it belongs to another exercise, such as "the sheet of lab 2".
  std::function<std::optional<std::string>(const Answers&)> other_kind;
  /// The student to whom a sheet was given out, as far as its stamp shows.
  std::function<std::optional<std::size_t>(const Answers&)> issued_to;
  /// One for each question; nothing if the sheet was not given out to that student.
  std::function<std::optional<std::vector<Mark>>(std::size_t student, const Answers&)> marks;
  /// Sheets have stamps.
  bool stamped = false;
};

/// Those that `read_handed_in` must read for `mystery_exercise`.
std::vector<std::string> mystery_keys();

/// Sealed caches if `sealed`, or if as many of `files` are their sheets as are not.
Exercise mystery_exercise(std::span<const Student> students, std::string_view secret,
                          std::span<const HandedIn> files, bool sealed);

/// Its sheets are marked by `LabMarker`.
Exercise lab_exercise(const Lab& lab, const LabDevice& device, bool vouched,
                      const RunOnDevice& run);

}  // namespace texprobe::lab
