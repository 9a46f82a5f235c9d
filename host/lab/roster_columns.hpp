#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "student.hpp"
#include "text_table.hpp"

/// The columns of a roster that say who a row is.
namespace texprobe::lab {

/// `heading` in lower case, without blanks and punctuation.
std::string letters_of(std::string_view heading);

/// The first column of `header` whose heading has just these `letters_of`.
std::optional<std::size_t> position_of(const formats::Row& header, std::string_view letters);

/// Nothing if `row` ends before `column`.
inline std::string cell_of(const formats::Row& row, std::optional<std::size_t> column) {
  return column && *column < row.cells.size() ? row.cells[*column] : "";
}

struct RosterColumns {
  /// The most usual first.
  std::vector<std::size_t> ids;
  std::optional<std::size_t> name, first_name, last_name, role;

  explicit RosterColumns(const formats::Row& header);

  /// How many of an ID, a name, a first name and a last name the header has.
  [[nodiscard]] std::ptrdiff_t count() const;

  /// Its `id` is still to be chosen.
  [[nodiscard]] Student student_in(const formats::Row& row) const;
};

/// Brightspace puts a # in front of each ID. Moodle writes a dash where there is nothing.
std::string id_in(const formats::Row& row, std::size_t column);

}  // namespace texprobe::lab
