#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "limits.hpp"

/// Tables, as programs and spreadsheets save them.
namespace texprobe::formats {

struct Row {
  /// Counted from 1.
  std::size_t line = 0;
  /// Without quotes, surrounding spaces, or empty cells at the end.
  std::vector<std::string> cells;
};

/// Throws InputError, with the line, if `text` has too many lines, or too long a one.
void check_lines(std::string_view text, std::size_t most_lines = most_table_lines);

/// Throws an InputError that names the line of `row`.
[[noreturn]] void refuse(const Row& row, const std::string& cause);

/// The start of `cell` in quotes, for a message.
std::string quote(std::string_view cell);

/// Gives every row that holds something and is not a `#` comment, titles and headers too.
class TableReader {
 public:
  /// `text` must outlive it. Throws InputError if it fails `check_lines`, or if no row starts
  /// within `most_head_bytes`. The last row decides the separator, since titles come first.
  explicit TableReader(std::string_view text);

  /// Fills `row` with up to `most_cells` of the next one, and returns whether there was any. Throws
  /// InputError once the wide rows pass their limit.
  bool next(Row& row, std::size_t most_cells = SIZE_MAX);

  /// A comma, a semicolon, a tab, or a space for any run of blanks.
  [[nodiscard]] char separator() const { return separator_; }

  /// Throws InputError if too much stands above the last row, or above the end if `next` met that.
  void check_head() const;

  /// The `#` comments that `next` passed on its way to the last row, each as one cell without its
  /// mark. NumPy and gnuplot's users write a header so.
  [[nodiscard]] const std::vector<Row>& comments() const { return comments_; }

 private:
  std::string_view rest_;
  std::size_t line_ = 0;
  std::size_t bytes_;
  std::size_t bytes_above_row_ = 0;
  std::size_t wide_cells_ = 0;
  char separator_ = ',';
  std::vector<Row> comments_;
};

/// A line of CSV. A cell that a spreadsheet would take for a formula gets a leading apostrophe.
std::string csv_row(const std::vector<std::string>& cells);

/// `words`, a header that blanks part, with each unit beside its name, as in `Size (KB)`, so far as
/// that brings it down to `width` cells.
Row with_units_joined(Row words, std::size_t width);

/// The last of `comments` that some separator splits into `width` cells for which `is_header`
/// holds.
std::optional<Row> header_among(const std::vector<Row>& comments, std::size_t width,
                                bool (*is_header)(const Row&));

/// The number in `cell`, if it holds just that. A comma counts as a decimal mark.
std::optional<double> number_in(std::string_view cell);

/// Whether `cell` is meant as a number, though it may be spelt in a way that is refused.
bool is_numeric(std::string_view cell);

/// Reads the numbers of one table. In `1,024` or `1.024` the mark may part thousands or decimals,
/// and only the table's other numbers can tell which.
class TableNumbers {
 public:
  explicit TableNumbers(char separator) : separator_{separator} {}

  /// Takes either mark for a decimal one. Throws InputError, with the line, if there is no number.
  double read(const Row& row, std::size_t column);

  /// Throws InputError if a number that was read could mean a thousand times as much.
  void check_marks() const;

 private:
  /// Indexed by whether the mark is a comma.
  template <class T>
  using ByMark = std::array<T, 2>;

  struct Column {
    /// The first number that suits both meanings, as a row of one cell.
    ByMark<std::optional<Row>> doubtful;
    double least_doubtful = HUGE_VAL;
    /// Of the whole numbers without a mark: the largest below 1000, and whether any is above.
    double most_small = 0;
    bool has_ungrouped = false;
  };

  char separator_;
  /// Whether some number has the mark where it can only be a decimal one.
  ByMark<bool> is_decimal_{};
  std::map<std::size_t, Column> columns_;
};

}  // namespace texprobe::formats
