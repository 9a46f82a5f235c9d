#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/teaching/classes/gradebook.hpp"
#include "host/teaching/classes/roster.hpp"

/// The file that is uploaded to a learning system: of its exported gradebook, the rows that get a
/// mark, the columns that identify them, and the one that is filled.
namespace texprobe::lab {

struct ExportRequest {
  /// The heading or the title of the column. If none has it, a column is added.
  std::string column;
  /// What the exercise is called, which serves as `column` where that is empty.
  std::string title;
  /// The column's full marks, in place of any that the export states.
  std::optional<double> out_of;
  /// A mark may replace what a cell holds.
  bool force = false;
};

struct FilledExport {
  std::string bytes;
  std::string heading;
  /// How many marks it holds.
  std::size_t marks = 0;
  /// What the instructor should know before uploading it.
  std::vector<std::string> notes;
  /// The IDs of graded students who have no row in it.
  std::vector<std::string> absent;
};

/// `roster` must have been read from `bytes`. Throws InputError if it cannot tell which column is
/// meant, or what its full marks are.
FilledExport fill_export(std::string_view bytes, const Roster& roster,
                         std::span<const Grade> grades, const ExportRequest& request);

}  // namespace texprobe::lab
