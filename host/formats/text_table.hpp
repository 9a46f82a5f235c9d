#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Tables of numbers, as programs and spreadsheets save them.
namespace texprobe::formats {

struct Row {
  /// Counted from 1.
  std::size_t line = 0;
  /// Without quotes, surrounding spaces, or empty cells at the end.
  std::vector<std::string> cells;
};

struct TextTable {
  /// Every row that holds something and is not a `#` comment, titles and headers too.
  std::vector<Row> rows;
  /// The last `#` comment before the first row, without its mark. NumPy writes a header so.
  std::optional<Row> comment;
  /// A comma, a semicolon, a tab, or a space for any run of blanks.
  char separator = ',';
};

/// Whether blanks part the cells of a table that has no other separator, or belong to them.
enum class Blanks : std::uint8_t { separate, join };

/// Among numbers the last row decides the separator, since titles come first. Among words, where
/// blanks `join`, it is the one that the most rows have.
TextTable split_table(std::string_view text, Blanks blanks = Blanks::separate);

/// A line of CSV. A cell that a spreadsheet would take for a formula gets a leading apostrophe.
std::string csv_row(const std::vector<std::string>& cells);

/// The number in `cell`, if it holds just that. A decimal comma counts unless commas separate.
std::optional<double> number_in(std::string cell, char separator);

}  // namespace texprobe::formats
