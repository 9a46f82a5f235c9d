#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "host/formats/text_table.hpp"
#include "texprobe/formats.hpp"

/// The rows of a curve's file, and which of its columns hold the curve.
namespace texprobe::formats {

/// Whether a word of `cell` is among `wanted`, which are in lower case and separated by blanks.
bool mentions(const std::string& cell, std::string_view wanted);

/// If `text` is a Markdown table, the same with tabs in place of its bars; otherwise empty.
std::string without_bars(std::string_view text);

/// Cuts the lines after the last row of data off `text`, and returns the first of them.
std::string take_remarks(std::string_view& text);

/// Takes the unit off a cell such as "2 KB" or "40ns", and returns it. Any other cell has none.
/// A tolerance, as in "30 ± 2", goes too.
std::string take_unit(std::string& cell);

/// Whether `cell` stands for no value, as "#N/A" or "nan" does.
bool is_missing(const std::string& cell);

/// How many cells of `row` are numbers, with or without a unit.
std::size_t numbers_in(const Row& row);

/// The same as `table.next`, but a unit stays with its number, and a rule of dashes is no row.
bool next_row(TableReader& table, Row& row);

/// Whether `row` is data, and no title or remark. A row with one bad cell counts as data, so that
/// it is refused and not skipped.
bool is_data(const Row& row, char separator);

/// Reads up to the first row of data, which it leaves in `first`. Returns the titles and comments
/// above it, each as one cell, and sets `header` if one of them is that.
std::vector<Row> read_head(TableReader& table, Row& first, Row& header, const std::string& column);

/// The headings in `comment` for a table of `width` columns; none if it is prose.
Row commented_header(const Row& comment, std::size_t width, const std::string& column);

/// Where a table has its curve.
struct CurveColumns {
  std::size_t footprint = 0;
  std::size_t cycles = 1;
  /// Of a size that has no unit of its own; 0 if nothing says, and bytes are assumed.
  std::uint64_t unit_bytes = 0;
  /// Whether every cell from `cycles` on is a fetch.
  bool many = false;
};

inline constexpr std::string_view cycle_words = "cycles cycle cyc clocks";
inline constexpr std::string_view nanosecond_words = "ns nsec nanoseconds";
/// The headings of columns that count the repeats of one measurement.
inline constexpr std::string_view counter_words =
    "run rep repeat repetition trial sample iteration iter lap index idx i fetch access seed";

/// Whether one cell of `header` speaks of a size, and another of a latency.
bool names_both_columns(const Row& header);

/// Throws InputError unless, by `header`, the `first` row and `options` together, one column is a
/// size in a known unit and one the latency of a fetch. `columns` then has what was chosen so far.
void choose_columns(CurveColumns& columns, const Row& header, const Row& first,
                    const CurveOptions& options);

}  // namespace texprobe::formats
