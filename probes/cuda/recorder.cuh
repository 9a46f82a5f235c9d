#pragma once

#include <array>
#include <cstdint>

#include "probes/cuda/residency.cuh"

namespace texprobe::gpu {

/// A warp's histogram, kept in its registers: shared memory would enlarge the carve-out, and
/// stores to global memory pass through the cache under test.
///
/// There are 512 cells of 16 bits. Cell c belongs to lane c % 32, which keeps its 16 cells two to
/// a register. The whole warp calls each function, with one time in each lane.
class Recorder {
 public:
  /// Adds the lanes' `cycles`, where `valid`, to the histogram.
  __device__ void count(std::uint32_t cycles, bool valid) {
    const std::uint32_t bin = bin_of(cycles);
    // One vote on each bit of the bin tells every lane which of the 32 times fall in its cells.
    std::uint32_t mine = __ballot_sync(all_lanes, static_cast<int>(valid));
#pragma unroll
    for (std::uint32_t bit = 1; bit < warp_lanes; bit *= 2)
      mine &= matching(vote(bin & bit), lane_id() & bit);
    const std::uint32_t row = bin / warp_lanes;
    const std::array votes{vote(row & 1U), vote(row & 2U), vote(row & 4U), vote(row & 8U)};
#pragma unroll
    for (std::uint32_t r = 0; r < rows; ++r) {
      add(r, __popc(mine & matching(votes[0], r & 1U) & matching(votes[1], r & 2U) &
                    matching(votes[2], r & 4U) & matching(votes[3], r & 8U)));
    }
  }

  /// Keeps the lanes' `cycles` as they are, in cells 32 * `row` and up.
  __device__ void keep(std::uint32_t cycles, std::uint32_t row) {
#pragma unroll
    for (std::uint32_t r = 0; r < rows; ++r)
      add(r, r == row ? min(cycles, longest_binned_cycles) : 0);
  }

  __device__ void store(WarpResult& result) const {
#pragma unroll
    for (std::uint32_t r = 0; r < rows; ++r) {
      result.cells[(r * warp_lanes) + lane_id()] =
          static_cast<std::uint16_t>(pairs_[r / 2] >> (16 * (r % 2)));
    }
  }

 private:
  static constexpr std::uint32_t rows = bin_count / warp_lanes;

  __device__ static std::uint32_t vote(std::uint32_t bit) {
    return __ballot_sync(all_lanes, static_cast<int>(bit));
  }
  __device__ static std::uint32_t matching(std::uint32_t votes, std::uint32_t bit) {
    return bit != 0 ? votes : ~votes;
  }
  /// `row` must be a constant after unrolling, or the array would move to local memory.
  __device__ void add(std::uint32_t row, std::uint32_t amount) {
    pairs_[row / 2] += amount << (16 * (row % 2));
  }

  std::array<std::uint32_t, rows / 2> pairs_{};
};

}  // namespace texprobe::gpu
