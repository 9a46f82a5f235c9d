#pragma once

#include <string>
#include <vector>

#include "host/teaching/classes/exercise.hpp"

/// From the files that a class handed in to each student's grade.
namespace texprobe::lab {

struct Grade {
  /// Empty if the sheet belongs to no student of the roster.
  Student student;
  /// "graded", "unreadable", "missing", "blank", "duplicate", "broken", "foreign" or "unknown".
  std::string status;
  std::string remark;
  /// The sheet that was marked, if any, and its mark for each question.
  const HandedIn* sheet = nullptr;
  std::vector<Mark> marks{};

  /// Out of 0 unless the student is graded.
  [[nodiscard]] Mark total() const { return status == "graded" ? sum_of(marks) : Mark{}; }
};

/// A grade for each student, and then one for each sheet that belongs to nobody. Throws InputError
/// unless the sheets confirm the secret with which mystery caches are graded.
std::vector<Grade> grade(std::span<const Student> students, const Exercise& exercise,
                         std::span<const HandedIn> files);

std::string gradebook_csv(std::span<const Grade> grades, std::span<const Question> questions);

bool is_gradebook(std::string_view bytes);

}  // namespace texprobe::lab
