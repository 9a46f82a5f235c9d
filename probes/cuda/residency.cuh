#pragma once

#include <cstdint>

#include "probes/cuda/clocks.cuh"
#include "probes/cuda/kernels.hpp"

/// CUDA cannot send a block to a chosen SM. So every kernel that needs one fills the whole GPU,
/// and each block looks up whether the SM it landed on has work.
namespace texprobe::gpu {

inline constexpr unsigned all_lanes = 0xFFFFFFFFU;

/// A wait for other blocks or warps ends after this long, since nothing promises that they come.
/// It is several times a block's launch or a warm-up's spread, and far below a watchdog's limit.
inline constexpr std::uint32_t patience_cycles = 4'000'000;

/// Time for every waiting warp to learn when the window starts: a few round trips to L2.
inline constexpr std::uint32_t notice_cycles = 6000;

__device__ inline std::uint32_t sm_id() {
  std::uint32_t id = 0;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(id));
  return id;
}

__device__ inline std::uint32_t lane_id() { return threadIdx.x % warp_lanes; }

/// Reads `word` from L2. As an atomic it takes no line of L1, and counts as no load in a profile.
__device__ inline std::uint32_t read_fresh(std::uint32_t* word) { return atomicAdd(word, 0); }

/// Numbers the blocks on each SM from 0, and returns this block's number. It waits for the whole
/// grid, because a block that left early would make room for one that another SM needs.
__device__ inline std::uint32_t block_rank_on_sm(BlockArrivals* arrivals) {
  std::uint32_t rank = 0;
  if (threadIdx.x == 0) {
    rank = atomicAdd(&arrivals->blocks_on_sm[sm_id()], 1);
    atomicAdd(&arrivals->blocks, 1);
    const std::uint32_t since = sm_clock();
    while (read_fresh(&arrivals->blocks) < gridDim.x && sm_clock() - since < patience_cycles) {
    }
  }
  // A vote spreads the number through the block. Shared memory could enlarge the carve-out.
  rank = __shfl_sync(all_lanes, rank, 0);
  return __syncthreads_count(static_cast<int>(threadIdx.x < rank));
}

/// Waits for all `warps` of `job`, which may be in two blocks, and then for a moment that the last
/// to come has named. Sets `start` to that moment, and returns whether everyone came.
__device__ inline bool synchronize_warps(Job* job, std::uint32_t warps, std::uint32_t& start) {
  const std::uint32_t since = sm_clock();
  start = since;
  if (warps == 1) return true;
  std::uint32_t named = 0;
  if (lane_id() == 0) {
    if (atomicAdd(&job->warps_arrived, 1) == warps - 1)
      atomicExch(&job->window_start, (sm_clock() + notice_cycles) | 1U);
    while (named == 0 && sm_clock() - since < patience_cycles)
      named = read_fresh(&job->window_start);
  }
  named = __shfl_sync(all_lanes, named, 0);
  if (named == 0) return false;
  start = named;
  while (start - sm_clock() <= notice_cycles + 1) {
  }
  return true;
}

}  // namespace texprobe::gpu
