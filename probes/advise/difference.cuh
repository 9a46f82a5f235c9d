#pragma once

#include <cstdint>

#include "probes/cuda/runtime.hpp"
#include "texprobe/detail/path.hpp"

namespace texprobe::gpu {

/// What a grid's threads left in device memory, in row order.
struct GridResults {
  const float* values;
  Coord grid;
  /// How many items of the work each thread took, along each axis.
  Coord items;
  /// In each thread's result.
  std::uint32_t floats;
};

/// The float with `bits`. A NaN counts as the largest error, since a recording holds none.
double error_from(std::uint32_t bits);

/// The largest difference of `got` from `due`, as a share of the largest of `due`.
///
/// Where their threads took different numbers of items, it compares the least groups of threads
/// that took the same ones: float by float if both gave as many, and else by their sums. A thread's
/// items may lie side by side or a whole grid apart, so it tries both.
double largest_difference(const GridResults& got, const GridResults& due, Buffer& scratch);

}  // namespace texprobe::gpu
