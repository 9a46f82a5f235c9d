#pragma once

#include <cstdint>

#include "fetch.cuh"

/// From a path and a texel size, which are known at run time, to the kernel made for them.
namespace texprobe::gpu {

/// Calls `pick` with a value of the fetch type that reads texels of type T on `path`.
template <class T, class Pick>
const void* on_linear_path(Path path, Pick pick) {
  if (path == Path::global) return pick(Global<T>{});
  return path == Path::ldg ? pick(Ldg<T>{}) : pick(Tex1d<T>{});
}

template <class T, class Pick>
const void* on_path(Path path, Pick pick) {
  switch (path) {
    case Path::pitch2d:
    case Path::array2d: return pick(Tex2d<T>{});
    case Path::array3d: return pick(Tex3d<T>{});
    case Path::layered: return pick(Layered<T>{});
    case Path::surface: return pick(Surface<T>{});
    default: return on_linear_path<T>(path, pick);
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
