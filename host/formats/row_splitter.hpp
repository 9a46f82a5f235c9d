#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "host/formats/limits.hpp"

/// Splits a table, as programs and spreadsheets save it, into lines, rows and cells.
namespace texprobe::formats {

inline bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }

inline bool is_blank(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

/// An empty row of a spreadsheet has only these characters.
inline bool is_filler(char letter) {
  return letter == ',' || letter == ';' || letter == '\t' || letter == ' ' || letter == '"';
}

/// Cuts the next line off `text`. It may end in LF, CRLF or CR.
std::string_view take_line(std::string_view& text);

std::size_t line_breaks_in(std::string_view text);

/// Throws InputError, with the line, if `text` has too many lines, or a line that is too long.
void check_lines(std::string_view text, std::size_t most_lines = most_table_lines);

/// The first line of `text`, without the fillers at its start. It is empty for an empty row, and
/// for the fence above or below a table that was copied from Markdown.
std::string_view content_of(std::string_view text);

struct Row {
  /// Counted from 1.
  std::size_t line = 0;
  /// Without quotes, surrounding blanks, or empty cells at the end. A line break within a cell
  /// reads as a blank.
  std::vector<std::string> cells;
};

/// What a table mostly holds. Among words, a quoted cell may be a comment of many lines, with
/// quotes of its own. Among numbers, lines that look like rows are rows, and no cell keeps a quote.
enum class Cells : bool { numbers, words };

class RowSplitter {
 public:
  /// `text` must outlive it. A space as the `separator` stands for any run of blanks.
  RowSplitter(std::string_view text, char separator, Cells kind)
      : rest_{text}, separator_{separator}, kind_{kind} {}

  /// Fills `row` with the next row that holds something, and returns whether there was one. Throws
  /// InputError if it has too many columns, or a cell that is too long.
  bool next(Row& row);

  [[nodiscard]] char separator() const { return separator_; }

  /// The last row as it stands in the text; after the last, an empty view of the text's end.
  [[nodiscard]] std::string_view saved_row() const { return saved_row_; }

  /// Its cells with their quotes and blanks, and with the empty ones at its end.
  [[nodiscard]] const std::vector<std::string_view>& saved_cells() const { return saved_cells_; }

 private:
  [[nodiscard]] std::string_view quoted_cell() const;
  void take_cells(Row& row);

  std::string_view rest_;
  char separator_;
  Cells kind_;
  std::size_t line_ = 1;
  std::string_view saved_row_;
  std::vector<std::string_view> saved_cells_;
};

/// `cell` as a CSV file quotes it.
std::string in_csv_quotes(const std::string& cell);

}  // namespace texprobe::formats
