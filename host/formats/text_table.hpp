#pragma once

#include <cstddef>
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

/// The last row decides the separator, since titles come first.
TextTable split_table(std::string_view text);

/// The number in `cell`, if it holds just that. A decimal comma counts unless commas separate.
std::optional<double> number_in(std::string cell, char separator);

}  // namespace texprobe::formats
