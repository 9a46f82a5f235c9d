#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "probes/cuda/kernels.hpp"

/// Writing a texel of any image, where the time that it takes does not matter.
namespace texprobe::gpu {

__device__ inline char* address_of(const ImageView& image, const Coord& at) {
  return image.memory + (at[1] * image.pitch_bytes) + (std::uint64_t{at[0]} * image.texel_bytes);
}

/// Where a surface instruction finds the texel `at`.
__device__ inline int3 on_surface(const ImageView& image, const Coord& at) {
  return {static_cast<int>(at[0] * image.texel_bytes), static_cast<int>(at[1]),
          static_cast<int>(at[2])};
}

template <class T>
__device__ void write(const ImageView& image, const Coord& at, T texel) {
  const int3 s = on_surface(image, at);
  if (!image.is_array())
    *reinterpret_cast<T*>(address_of(image, at)) = texel;
  else if (image.kind == Memory::deep_array)
    surf3Dwrite(texel, image.surface, s.x, s.y, s.z);
  else if (image.kind == Memory::layered_array)
    surf2DLayeredwrite(texel, image.surface, s.x, s.y, s.z);
  else
    surf2Dwrite(texel, image.surface, s.x, s.y);
}

}  // namespace texprobe::gpu
