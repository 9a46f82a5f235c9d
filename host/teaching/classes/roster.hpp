#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/formats/word_table.hpp"
#include "host/teaching/classes/roster_columns.hpp"

namespace texprobe::lab {

struct Roster {
  std::vector<Student> students;
  /// The heading of the column that gave their IDs; empty if those are their names.
  std::string id_heading;
  /// What an instructor should check, such as a row that is no student.
  std::vector<std::string> remarks;
  /// The lines of students who have no ID.
  std::vector<std::size_t> left_out;
  formats::WordTable table;
  /// It has no cells if the roster has no header.
  formats::Row header;
  Headings headings;
  /// Those with IDs or names.
  std::vector<std::size_t> identifying_columns;

  /// The row of `table` that one of `students` has.
  [[nodiscard]] const formats::Row& row_of(const Student& student) const;
};

/// The IDs come from the column `id_heading`, or else from the most usual one that everybody has.
/// Throws InputError, naming the lines, if it has no students or two that cannot be told apart.
Roster roster_from(std::string_view bytes, const std::string& id_heading = "");

}  // namespace texprobe::lab
