#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>

#include "curve_columns.hpp"

namespace texprobe::formats {

/// Holds a table that comes in pieces to the limit on a curve's footprints. It reads one cell of
/// each row, and leaves whatever it does not understand to `recording_from_curve`.
class FootprintLimit {
 public:
  /// `start` is the first piece in UTF-8, which must then also be checked. Throws InputError if
  /// that is past a limit by itself.
  explicit FootprintLimit(std::string_view start);

  /// Throws InputError, with the line, once there are too many.
  void check(std::string_view piece);

 private:
  void count(std::string_view line);

  std::optional<CurveColumns> columns_;
  char separator_ = ',';
  std::size_t first_row_line_ = 0;
  std::size_t line_ = 0;
  /// The last line so far, which the next piece may continue.
  std::string rest_;
  std::string last_cell_;
  std::unordered_set<double> footprints_;
};

}  // namespace texprobe::formats
