#pragma once

// These come before the macros that change what a user's kernel sees, so they are the real numbers.
namespace texprobe {

__device__ __forceinline__ unsigned thread_in_block() {
  return threadIdx.x + (blockDim.x * (threadIdx.y + (blockDim.y * threadIdx.z)));
}

__device__ __forceinline__ unsigned block_number() {
  return blockIdx.x + (gridDim.x * (blockIdx.y + (gridDim.y * blockIdx.z)));
}

__device__ __forceinline__ unsigned warp_number() {
  const unsigned warps = ((blockDim.x * blockDim.y * blockDim.z) + 31) / 32;
  return (block_number() * warps) + (thread_in_block() / 32);
}

/// From 0 to 1, and evenly spread over successive numbers.
__device__ __forceinline__ float spread_evenly(unsigned number) {
  return __uint_as_float(0x3F800000U | (number * 0x9E3779B1U) >> 9) - 1;
}

}  // namespace texprobe
