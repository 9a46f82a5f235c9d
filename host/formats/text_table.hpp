#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/formats/row_splitter.hpp"

/// Tables of numbers, such as curves and traces.
namespace texprobe::formats {

/// Throws an InputError that names the line of `row`.
[[noreturn]] void refuse(const Row& row, const std::string& cause);

/// The start of `cell` in quotes, for a message.
std::string quote(std::string_view cell);

/// Gives every row that holds something and is not a `#` comment, titles and headers too.
class TableReader {
 public:
  /// `text` must outlive it. Throws InputError if it fails `check_lines`. The last row decides the
  /// separator, since the first may be a title.
  explicit TableReader(std::string_view text);

  /// Fills `row` with the next row, and returns whether there was one. Throws InputError if the
  /// first fails `check_head`, or once the wide rows pass their limit.
  bool next(Row& row);

  /// A comma, a semicolon, a tab, or a space for any run of blanks.
  [[nodiscard]] char separator() const { return rows_.separator(); }

  /// The last row as it stands in the text.
  [[nodiscard]] std::string_view saved_row() const { return rows_.saved_row(); }

  /// Throws InputError if more than `most_head_bytes` stand above the last row.
  void check_head() const;

  /// The `#` comments between the last row and the one before, each as one cell without its `#`.
  /// NumPy and gnuplot's users write their header as such a comment.
  [[nodiscard]] const std::vector<Row>& comments() const { return comments_; }

 private:
  std::string_view text_;
  RowSplitter rows_;
  std::size_t wide_cells_ = 0;
  std::vector<Row> comments_;
};

/// A line of CSV. A cell that a spreadsheet would take for a formula gets a leading apostrophe.
std::string csv_row(const std::vector<std::string>& cells);

/// `words` is a header that was split at blanks. Joins units to their names, as in `Size (KB)`,
/// until it has only `width` cells.
Row with_units_joined(Row words, std::size_t width);

inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// The number in `cell`, if it holds just that. A comma counts as a decimal mark.
std::optional<double> number_in(std::string_view cell);

/// Whether `cell` is meant as a number, though it may be spelt in a way that is refused.
bool is_numeric(std::string_view cell);

/// Reads the numbers of one table. In `1,024` or `1.024` the mark may separate thousands or
/// decimals, and only the table's other numbers can tell which.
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
