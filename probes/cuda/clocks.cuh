#pragma once

#include <cstdint>

namespace texprobe::gpu {

/// `clock64()`, as a statement that the compiler moves no memory access across. Before Volta that
/// is a loop, which reads both halves until they agree, so there it is the 32-bit `clock()`.
__device__ inline auto sm_timer() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
  std::uint32_t cycles = 0;
  asm volatile("mov.u32 %0, %%clock;" : "=r"(cycles) : : "memory");
#else
  std::uint64_t cycles = 0;
  asm volatile("mov.u64 %0, %%clock64;" : "=l"(cycles) : : "memory");
#endif
  return cycles;
}

/// The clock's low half. Differences are right across a wrap, up to two seconds or so.
__device__ inline std::uint32_t sm_clock() { return static_cast<std::uint32_t>(sm_timer()); }

/// The timer that all SMs share. It ticks coarsely, every microsecond on some GPUs.
__device__ inline std::uint64_t nanoseconds() {
  std::uint64_t time = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

/// Remembers the longest time between two clock reads. Another process's turn on the GPU, which
/// wipes the caches, shows as a gap far longer than any fetch.
struct GapWatch {
  std::uint32_t last;
  std::uint32_t longest = 0;

  __device__ void saw(std::uint32_t now) {
    longest = max(longest, now - last);
    last = now;
  }
};

}  // namespace texprobe::gpu
