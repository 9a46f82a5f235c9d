#pragma once

#include <array>
#include <cstring>

#include "probes/cuda/content.hpp"
#include "probes/cuda/operands.cuh"

namespace texprobe::gpu {

/// A texel whose words go up from `first` by `step`.
template <class T>
__device__ T texel_from(std::uint32_t first, std::uint32_t step = 1) {
  if constexpr (sizeof(T) < 4) {
    return static_cast<T>(first >> (32 - (8 * sizeof(T))));
  } else {
    std::array<std::uint32_t, sizeof(T) / 4> words{};
    for (std::uint32_t i = 0; i < words.size(); ++i) words[i] = first + (i * step);
    T texel;
    memcpy(static_cast<void*>(&texel), words.data(), sizeof(T));
    return texel;
  }
}

/// It needs every word, so the fetch cannot be narrowed.
template <class T>
__device__ std::uint32_t sum_of(const T& texel) {
  std::uint32_t sum = 0;
  for (const std::uint32_t word : words_of(texel)) sum += word;
  return sum;
}

__device__ inline std::uint32_t grid_thread() { return (blockIdx.x * blockDim.x) + threadIdx.x; }

}  // namespace texprobe::gpu
