#include "probes/advise/difference.cuh"

#include <algorithm>
#include <bit>
#include <numeric>

#include "probes/cuda/content.cuh"
#include "probes/cuda/dispatch.cuh"
#include "probes/cuda/launch.hpp"

namespace texprobe::gpu {
namespace {

/// One side of the comparison: its results, and the threads that make up a group.
struct Grouped {
  GridResults results;
  Coord threads;

  [[nodiscard]] constexpr std::uint32_t floats() const {
    return static_cast<std::uint32_t>(volume(threads)) * results.floats;
  }
};

/// These are the bits of floats, which sort as numbers do, with a NaN above them all.
struct Largest {
  std::uint32_t difference;
  std::uint32_t result;
};

struct Comparison {
  Grouped got;
  Grouped due;
  Coord groups;
  bool strided;
  Largest* largest;
};

__device__ Coord position_in(const Coord& box, std::uint32_t number) {
  return {number % box[0], number / box[0] % box[1], number / box[0] / box[1]};
}

/// The sum of `count` of the floats of `group`, from `first` on.
__device__ float sum_in(const Comparison& c, const Grouped& side, const Coord& group,
                        std::uint32_t first, std::uint32_t count) {
  const GridResults& r = side.results;
  float sum = 0;
  for (std::uint32_t i = first; i < first + count; ++i) {
    Coord at = position_in(side.threads, i / r.floats);
    for (std::size_t axis = 0; axis < at.size(); ++axis) {
      at[axis] = c.strided ? group[axis] + (at[axis] * c.groups[axis])
                           : at[axis] + (group[axis] * side.threads[axis]);
    }
    const std::uint32_t thread = (((at[2] * r.grid[1]) + at[1]) * r.grid[0]) + at[0];
    sum += r.values[(thread * r.floats) + (i % r.floats)];
  }
  return sum;
}

__global__ void difference_kernel(const Comparison c) {
  const bool one_by_one = c.got.floats() == c.due.floats();
  Largest largest{};
  for (std::uint32_t n = grid_thread(); n < volume(c.groups); n += gridDim.x * blockDim.x) {
    const Coord group = position_in(c.groups, n);
    for (std::uint32_t i = 0; i < (one_by_one ? c.got.floats() : 1); ++i) {
      const float got = sum_in(c, c.got, group, i, one_by_one ? 1 : c.got.floats());
      const float due = sum_in(c, c.due, group, i, one_by_one ? 1 : c.due.floats());
      if (got != due && !(isnan(got) && isnan(due)))
        largest.difference = max(largest.difference, __float_as_uint(fabsf(got - due)));
      if (isfinite(due)) largest.result = max(largest.result, __float_as_uint(fabsf(due)));
    }
  }
  atomicMax(&c.largest->difference, largest.difference);
  atomicMax(&c.largest->result, largest.result);
}

constexpr double largest_error = 1e9;

double share_in(Comparison c, bool strided, Buffer& scratch) {
  c.strided = strided;
  c.largest = zeroed<Largest>(scratch, 1);
  launch({address_of_kernel(difference_kernel), {1024, 1, 1}, {256, 1, 1}}, c);
  const Largest largest = download(c.largest, 1).front();
  const double scale = largest.result == 0 ? 1 : std::bit_cast<float>(largest.result);
  const double share = std::bit_cast<float>(largest.difference) / scale;
  return share <= largest_error ? share : largest_error;
}

}  // namespace

double error_from(std::uint32_t bits) {
  const double error = std::bit_cast<float>(bits);
  return error <= largest_error ? error : largest_error;
}

double largest_difference(const GridResults& got, const GridResults& due, Buffer& scratch) {
  Comparison c{{got, {}}, {due, {}}, {}, false, nullptr};
  for (std::size_t axis = 0; axis < c.groups.size(); ++axis) {
    const std::uint32_t items = std::lcm(got.items[axis], due.items[axis]);
    c.got.threads[axis] = items / got.items[axis];
    c.due.threads[axis] = items / due.items[axis];
    c.groups[axis] =
        std::min(got.grid[axis] / c.got.threads[axis], due.grid[axis] / c.due.threads[axis]);
  }
  if (volume(c.groups) == 0) return largest_error;
  const double side_by_side = share_in(c, false, scratch);
  return got.items == due.items ? side_by_side : std::min(side_by_side, share_in(c, true, scratch));
}

}  // namespace texprobe::gpu
