#pragma once

#include <cuda_runtime.h>

#include <array>
#include <cstdint>
#include <cstring>

#include "probes/cuda/kernels.hpp"

/// What it takes to keep the compiler from moving work into or out of a timed interval.
namespace texprobe::gpu {

/// The registers that hold `value`.
template <class T>
__device__ auto words_of(const T& value) {
  std::array<std::uint32_t, (sizeof(T) + 3) / 4> words{};
  if constexpr (sizeof(T) < 4)
    words[0] = value;
  else
    memcpy(words.data(), static_cast<const void*>(&value), sizeof(T));
  return words;
}

/// Combines all the registers of `value`. A wide texel is its link followed by zeros, so this gives
/// the link, and the fetch cannot be narrowed to one channel.
template <class T>
__device__ std::uint32_t fold(const T& value) {
  std::uint32_t folded = 0;
  for (const std::uint32_t word : words_of(value)) folded |= word;
  return folded;
}

/// A clock read waits for no result; it only waits its turn. So each of these two puts an
/// instruction in its way that cannot issue until a value is there. Both leave `zero` at 0. They
/// are different instructions because the assembler would fuse two of a kind, across the read.
template <class Place>
__device__ void await_place(const Place& place, std::uint32_t& zero) {
  asm volatile("mul.lo.u32 %0, %0, %1;" : "+r"(zero) : "r"(fold(place)) : "memory");
}

template <class Texel>
__device__ void await_texel(const Texel& texel, std::uint32_t& zero) {
  asm volatile("min.u32 %0, %0, %1;" : "+r"(zero) : "r"(words_of(texel).back()) : "memory");
}

/// `Fetch`, timed without that wait. It is the broken timer that the first lab diagnoses, and it
/// shows that the test of the machine code can fail.
template <class Fetch>
struct BrokenTimer : Fetch {
  static constexpr bool skips_wait = true;
};

/// `Fetch` with one ALU instruction in place of the load, to calibrate the timer and the unpacking.
template <class Fetch>
struct NoFetch : Fetch {
  template <class Place>
  __device__ static std::uint32_t load(const ImageView& /*image*/, Place at) {
    const auto words = words_of(at);
    std::uint32_t result = 0;
    asm volatile("prmt.b32 %0, %1, %2, %3;"
                 : "=r"(result)
                 : "r"(words[0]), "r"(words[1 % words.size()]), "r"(words[2 % words.size()])
                 : "memory");
    return result;
  }
};

/// The stand-in twice over. The difference from once is its own latency, free of the timer's.
template <class Fetch>
struct NoFetchTwice : Fetch {
  template <class Place>
  __device__ static std::uint32_t load(const ImageView& image, Place at) {
    return NoFetch<Fetch>::load(image, NoFetch<Fetch>::load(image, at));
  }
};

}  // namespace texprobe::gpu
