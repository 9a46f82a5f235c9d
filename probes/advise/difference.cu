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

/// Goes through the floats of one group. It only adds, since dividing takes longer than reading.
class GroupReader {
 public:
  __device__ GroupReader(const Comparison& c, const Grouped& side, const Coord& group)
      : comparison_{&c}, side_{&side}, group_{group} {}

  __device__ float next() {
    const GridResults& r = side_->results;
    const auto along = [&](std::size_t axis) {
      return comparison_->strided ? group_[axis] + (at_[axis] * comparison_->groups[axis])
                                  : at_[axis] + (group_[axis] * side_->threads[axis]);
    };
    const std::uint32_t thread = (((along(2) * r.grid[1]) + along(1)) * r.grid[0]) + along(0);
    const float value = r.values[(thread * r.floats) + float_];
    if (steps_round(float_, r.floats) && steps_round(at_[0], side_->threads[0]) &&
        steps_round(at_[1], side_->threads[1]))
      ++at_[2];
    return value;
  }

  __device__ float sum_of_next(std::uint32_t count) {
    float sum = 0;
    for (std::uint32_t i = 0; i < count; ++i) sum += next();
    return sum;
  }

 private:
  /// Counts on, and returns whether that led from the `end` back to 0.
  __device__ static bool steps_round(std::uint32_t& count, std::uint32_t end) {
    count = count + 1 == end ? 0 : count + 1;
    return count == 0;
  }

  const Comparison* comparison_;
  const Grouped* side_;
  Coord group_;
  Coord at_{};
  std::uint32_t float_ = 0;
};

__global__ void difference_kernel(const Comparison c) {
  const bool one_by_one = c.got.floats() == c.due.floats();
  Largest largest{};
  for (std::uint32_t n = grid_thread(); n < volume(c.groups); n += gridDim.x * blockDim.x) {
    const Coord group = position_in(c.groups, n);
    GroupReader got_floats{c, c.got, group};
    GroupReader due_floats{c, c.due, group};
    for (std::uint32_t i = 0; i < (one_by_one ? c.got.floats() : 1); ++i) {
      const float got = got_floats.sum_of_next(one_by_one ? 1 : c.got.floats());
      const float due = due_floats.sum_of_next(one_by_one ? 1 : c.due.floats());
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
  launch({address_of_kernel(difference_kernel), {2048, 1, 1}, {256, 1, 1}}, c);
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
