#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/formats/text_table.hpp"
#include "host/teaching/classes/student.hpp"

/// Finding a table's columns by their headings, and those of a roster that identify a student.
namespace texprobe::lab {

/// `heading` in lower case, without blanks and punctuation.
std::string letters_of(std::string_view heading);

class Headings {
 public:
  explicit Headings(const formats::Row& header = {});

  /// The columns whose `letters_of` are among the blank-separated `wanted`, in that order.
  [[nodiscard]] std::vector<std::size_t> all(std::string_view wanted) const;
  [[nodiscard]] std::optional<std::size_t> first(std::string_view wanted) const;

 private:
  std::map<std::string, std::size_t> columns_;
};

/// Empty if `row` ends before `column`.
inline std::string cell_of(const formats::Row& row, std::optional<std::size_t> column) {
  return column && *column < row.cells.size() ? row.cells[*column] : "";
}

struct RosterColumns {
  /// The columns of IDs, with the most usual kind first.
  std::vector<std::size_t> ids;
  std::optional<std::size_t> name, first_name, last_name, role;

  explicit RosterColumns(const Headings& headings);

  /// How many of an ID, a name, a first name and a last name the header has.
  [[nodiscard]] std::ptrdiff_t count() const;

  /// The student in `row`, still without an `id`.
  [[nodiscard]] Student student_in(const formats::Row& row) const;
};

/// The cell without the # that Brightspace puts before an ID, or the dash that Moodle gives for
/// none.
std::string id_in(const formats::Row& row, std::size_t column);

}  // namespace texprobe::lab
