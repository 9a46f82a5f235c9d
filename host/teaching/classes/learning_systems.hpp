#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "host/teaching/classes/roster.hpp"

/// How each learning system lays out its exported gradebook. docs/class.md gives the sources.
namespace texprobe::lab {

/// Headings are written as `Headings` takes them.
struct LearningSystem {
  /// An export is this system's if it has all the headings of one of these lists, or if one of its
  /// headings contains `telling_text`.
  std::vector<std::string> signs{};
  std::optional<std::string> telling_text{};
  /// A regular expression for the headings of the columns that take marks. Its first group is the
  /// title, and any second group is the full marks.
  std::string mark_heading{};
  /// An export of one assignment has no title. It has a column of marks and one of full marks.
  std::string marks_and_full_marks{};
  /// The columns by which its importer knows the students, if they are not the roster's usual ones.
  std::string identifying{};
  /// The first cell of a row that states each column's full marks.
  std::optional<std::string> points_row{};
  /// What it writes in a cell that has no mark.
  std::vector<std::string> placeholders{};
  /// What follows the title in the heading of a new column.
  std::string new_suffix{};
  /// Notes for the instructor: one for an upload that adds a column, and one for any upload.
  std::string on_new_column{};
  std::string on_upload{};
};

struct MarkColumn {
  std::size_t position = 0;
  /// The heading, without what the system added to it.
  std::string title;
  /// 0 if the export does not say.
  double out_of = 0;
};

struct ExportLayout {
  LearningSystem system;
  /// Totals, letter grades and feedback are not among these.
  std::vector<MarkColumn> mark_columns{};
  /// The columns that every upload needs.
  std::set<std::size_t> kept_columns{};
  /// Where a new column goes.
  std::size_t new_position = 0;
  /// The line of the system's `points_row`; 0 if there is none.
  std::size_t points_line = 0;
};

ExportLayout layout_of(const Roster& roster);

}  // namespace texprobe::lab
