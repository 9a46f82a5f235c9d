#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "text_table.hpp"

namespace texprobe::formats {

/// Which tool wrote a curve, and where its numbers are.
struct CurveColumns {
  std::string format;
  std::size_t footprint = 0;
  std::uint64_t unit_bytes = 1;
  std::size_t cycles = 1;
  /// Whether every cell from `cycles` on is a fetch.
  bool many = false;
  /// For a plain curve: the cells that its header names. Otherwise 0.
  std::size_t width = 0;

  bool operator==(const CurveColumns&) const = default;
};

/// Reads the titles and the header of `table`, and leaves its first row of data in `first`.
CurveColumns read_curve_head(TableReader& table, Row& first);

/// Throws InputError if a comment above the row just read is a header that says otherwise.
void check_later_header(const TableReader& table, const CurveColumns& columns);

}  // namespace texprobe::formats
