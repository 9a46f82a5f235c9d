#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "probes/core/study/inputs.hpp"

namespace texprobe::formats {

/// A view of a NumPy `.npy` file that holds integers or floats in one or two dimensions.
class NpyArray {
 public:
  static bool starts(std::string_view bytes) { return bytes.starts_with("\x93NUMPY"); }

  /// `bytes` must outlive it. Throws InputError for any other kind of array, or one cut short.
  explicit NpyArray(std::string_view bytes);

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] double at(std::size_t row, std::size_t column) const;

 private:
  std::string_view data_;
  std::size_t rows_ = 0;
  std::size_t columns_ = 1;
  /// 'i', 'u' or 'f'.
  char kind_ = 0;
  std::size_t item_bytes_ = 0;
  bool big_endian_ = false;
  bool by_column_ = false;
};

/// Reads a table of x[,y[,z]], or a NumPy array of N or N by 1 to 3 numbers. Throws InputError,
/// naming the row and the axis, for a coordinate that is not within `bounds`.
Trace trace_from(std::string_view bytes, const TraceBounds& bounds);

/// The same from the file `name`, which the errors name.
Trace load_trace(const std::string& name, const TraceBounds& bounds);

/// Reads the files that a probe's options name.
Inputs users_files();

}  // namespace texprobe::formats
