#pragma once

#include <optional>
#include <string>
#include <vector>

#include "exercise.hpp"
#include "roster.hpp"

namespace texprobe::lab {

struct Grade {
  /// Empty if the sheet is nobody's.
  Student student;
  /// "graded", "unreadable", "missing", "blank", "duplicate", "broken", "foreign" or "unknown".
  std::string status;
  std::string remark;
  /// One for each question, if a sheet of this student was marked.
  std::vector<std::string> answers{};
  std::vector<Mark> marks{};

  /// Out of 0 unless the student is graded.
  [[nodiscard]] Mark total() const;
};

/// One for each student, and then for each sheet that is nobody's. Throws InputError if the sheets
/// were given out with another secret, or if nothing shows that they were not.
std::vector<Grade> grade(const Roster& roster, const Exercise& exercise,
                         std::span<const HandedIn> files);

std::string gradebook_csv(std::span<const Grade> grades, std::span<const Question> questions);

bool is_gradebook(std::string_view bytes);

}  // namespace texprobe::lab
