#pragma once

#include <cstdint>
#include <stdexcept>

#include "probes/cuda/fetch.cuh"

/// From a path and a texel size, which are known at run time, to the kernel made for them.
namespace texprobe::gpu {

/// Calls `pick` with a value of the fetch type that reads texels of type T on `path`. Kernels are
/// made for every path that `Takes`, so one of those that lacks a fetch type does not compile.
template <class T, bool (*Takes)(Path) = goes_through_l1, std::size_t Next = 0, class Pick>
const void* on_path(Path path, Pick pick) {
  if constexpr (Next == spellings<Path>.values.size()) {
    throw std::logic_error("this kernel was not made for " + name_of(path));
  } else {
    if constexpr (constexpr auto candidate = static_cast<Path>(Next); Takes(candidate)) {
      if (path == candidate) return pick(fetch_type<candidate, T>());
    }
    return on_path<T, Takes, Next + 1>(path, pick);
  }
}

/// Calls `pick` with a value of the unsigned type that has `texel_bytes`.
template <class Pick>
auto on_texel(std::uint32_t texel_bytes, Pick pick) {
  switch (texel_bytes) {
    case 1: return pick(std::uint8_t{});
    case 2: return pick(std::uint16_t{});
    case 4: return pick(std::uint32_t{});
    case 8: return pick(uint2{});
    default: return pick(uint4{});
  }
}

/// A `__global__` function, as the runtime's calls take it.
template <class Arguments>
const void* address_of_kernel(void (*kernel)(Arguments)) {
  return reinterpret_cast<const void*>(kernel);
}

}  // namespace texprobe::gpu
