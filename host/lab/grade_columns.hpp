#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "roster.hpp"

/// How each learning system lays out its exported gradebook. docs/class.md gives the sources.
namespace texprobe::lab {

struct GradeColumn {
  std::size_t position = 0;
  /// The heading, without what the system added to it.
  std::string title;
  /// 0 if the export does not say.
  double out_of = 0;
};

struct GradeColumns {
  /// Those that take points, so no totals, letters or feedback.
  std::vector<GradeColumn> writable;
  /// Where a new column goes, and what follows the title in its heading.
  std::size_t new_position = 0;
  std::string new_suffix{};
  /// What to do about a new column, and about any upload.
  std::string on_new_column{};
  std::string on_upload{};
  /// Canvas has a row with each column's full marks.
  std::size_t points_line = 0;
  /// Moodle's worksheet has a column that says "No" where an upload cannot change the mark.
  std::optional<std::size_t> changeable{};
  /// The columns by which its importer knows the file and the students.
  std::vector<std::size_t> identifying{};
  /// What it writes in a cell that has no mark.
  std::vector<std::string> placeholders{};
};

/// `roster` must have a header.
GradeColumns grade_columns_of(const Roster& roster);

/// The columns that an upload needs beside the one headed `heading`.
std::set<std::size_t> columns_beside(const std::string& heading, const Roster& roster,
                                     const GradeColumns& layout);

}  // namespace texprobe::lab
