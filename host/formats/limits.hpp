#pragma once

#include <cstddef>
#include <string>

#include "texprobe/detail/units.hpp"

/// What an input may hold. docs/formats.md states each of these.
namespace texprobe::formats {

/// A hundred characterizations' worth.
inline constexpr std::size_t most_input_bytes = 256 * mib;

/// Of UTF-16 or Windows-1252, whose copy in UTF-8 may be three times as large.
inline constexpr std::size_t most_converted_bytes = 64 * mib;

/// A recording nests seven deep.
inline constexpr std::size_t most_json_depth = 32;

/// Of objects in all, and of items in one list. A run is one object, and a characterization has
/// about 7,000.
inline constexpr std::size_t most_json_items = 1'000'000;

/// The finest sweeps of other tools have about a thousand.
inline constexpr std::size_t most_curve_footprints = 100'000;

/// Twice the trace of an image of 4096 by 4096.
inline constexpr std::size_t most_table_lines = std::size_t{1} << 25U;

/// A row is wide if it has more than these cells, and a table's wide rows may have the second
/// number of them in all. A sweep of MT4G's has about 250,000.
inline constexpr std::size_t most_narrow_cells = 16;
inline constexpr std::size_t most_wide_cells = std::size_t{1} << 22U;

/// The limits of a table that is kept whole, such as a roster. A spreadsheet may save all of its
/// 2^20 rows and 2^14 columns, though they are empty.
inline constexpr std::size_t most_kept_lines = std::size_t{1} << 22U;
inline constexpr std::size_t most_kept_columns = std::size_t{1} << 14U;

/// A million empty rows of 60 columns. The file and its copy in UTF-8 are in memory together.
inline constexpr std::size_t most_kept_bytes = 64 * mib;

/// What its rows hold: 10,000 students with 150 marks each, and room for rows that are no students.
inline constexpr std::size_t most_kept_rows = 20'000;
inline constexpr std::size_t most_kept_cells = 1'600'000;
inline constexpr std::size_t most_kept_text_bytes = 16 * mib;

/// A row of MT4G's takes about 1 KiB. It holds for a quoted cell of several lines too.
inline constexpr std::size_t most_line_bytes = mib;

/// Of blanks, comments and titles above a curve's or a trace's data, which are a few lines in real
/// use.
inline constexpr std::size_t most_head_bytes = 512 * kib;

[[noreturn]] inline void refuse_line(std::size_t line, const std::string& cause) {
  throw InputError("line " + std::to_string(line) + ": " + cause);
}

}  // namespace texprobe::formats
