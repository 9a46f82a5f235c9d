#pragma once

#include <algorithm>
#include <cstddef>

#include <string>
#include <string_view>
#include <vector>

#include "probes/core/view/sheets.hpp"

namespace texprobe::report {

/// The width of output that does not go to a terminal.
inline constexpr std::size_t usual_columns = 80;

/// `text` cut at blanks into lines of up to `columns`. Only a word that is longer is cut too.
std::vector<std::string> wrapped(std::string_view text, std::size_t columns);

/// Collects paragraphs and tables, none of whose lines is wider than `columns`. Where the reader
/// can scroll, a table that does not fit may instead take up to `table_columns`.
class Terminal {
 public:
  explicit Terminal(std::size_t columns = usual_columns, std::size_t table_columns = 0)
      : columns_{columns}, table_columns_{std::max(columns, table_columns)} {}

  /// A paragraph whose first line starts with `lead`, and the others with as many blanks.
  void say(std::string_view paragraph, const std::string& lead = "");
  /// As much of `text` as fits.
  void one_line(std::string_view text);
  /// A paragraph after an empty line.
  void heading(std::string_view paragraph);

  /// A line of the shell, which is continued with backslashes.
  void command(std::string_view line);

  /// Long cells wrap. If that is not enough, the later columns follow in a second table, which
  /// repeats the first `headings` of them, or numbers the rows if those do not tell them apart.
  /// `bars` are none, or one for each row below the header. A bar's mark that has no room beside it
  /// goes below it.
  void table(const Table& whole, std::size_t headings = 1, const std::vector<Bar>& bars = {});
  void sheet(const Sheet& sheet);

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void block(const Table& table, const std::vector<std::size_t>& widths,
             const std::vector<std::size_t>& shown, const std::vector<Bar>& bars,
             std::size_t columns);

  std::size_t columns_;
  std::size_t table_columns_;
  std::string text_;
};

}  // namespace texprobe::report
