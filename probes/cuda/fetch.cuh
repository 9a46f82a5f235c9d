#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "probes/cuda/kernels.hpp"

/// One fetch type for each path. `locate` unpacks a link into what the instruction takes, and
/// `load` is that one instruction. A type with several `axes` can also find a texel `at` its
/// coordinates, and read it with the `plain` call that users write. T is the texel: uint8_t,
/// uint16_t, uint32_t, uint2 or uint4, or one of floats.
namespace texprobe::gpu {

/// Finds texels by their address.
template <class T>
struct ByAddress {
  using Texel = T;
  static constexpr std::size_t axes = 1;
  __device__ static const T* locate(const ImageView& image, std::uint32_t link) {
    return reinterpret_cast<const T*>(image.memory) + link;
  }
};

/// Finds texels by their number, which a link already is.
template <class T>
struct ByIndex {
  using Texel = T;
  static constexpr std::size_t axes = 1;
  __device__ static int locate(const ImageView& /*image*/, std::uint32_t link) {
    return static_cast<int>(link);
  }
};

/// Finds the texels of a table in constant or shared memory by the bytes before them.
template <class T>
struct ByOffset {
  using Texel = T;
  static constexpr std::size_t axes = 1;
  __device__ static std::uint32_t locate(const ImageView& /*image*/, std::uint32_t link) {
    return link * std::uint32_t{sizeof(T)};
  }
};

/// A mipmap level of zero that is not a constant: a small integer's bits, read as a float.
///
/// `tex2D` and its kin become an instruction that takes a level, and the compiler loads that
/// constant inside the timed interval. Their `Lod` forms become the same instruction, and with
/// this the level is ready beforehand.
__device__ inline float level_zero(std::uint32_t small) { return __uint_as_float(small); }

template <class T>
struct ByXy {
  using Texel = T;
  static constexpr std::size_t axes = 2;
  struct Place {
    float x, y, mipmap_level;
  };
  template <class Number>
  __device__ static Place at(Number x, Number y, Number /*z*/) {
    return {static_cast<float>(x), static_cast<float>(y), 0};
  }
  __device__ static Place locate(const ImageView& image, std::uint32_t link) {
    const Packing& p = image.packing;
    return {static_cast<float>(link & p.x_mask), static_cast<float>(link >> p.y_shift),
            level_zero(link & p.x_mask)};
  }
};

/// Z is `float` for a depth, or `int` for a layer.
template <class T, class Z>
struct ByXyz {
  using Texel = T;
  static constexpr std::size_t axes = 3;
  struct Place {
    float x, y;
    Z z;
    float mipmap_level;
  };
  template <class Number>
  __device__ static Place at(Number x, Number y, Number z) {
    return {static_cast<float>(x), static_cast<float>(y), static_cast<Z>(z), 0};
  }
  __device__ static Place locate(const ImageView& image, std::uint32_t link) {
    const Packing& p = image.packing;
    return {static_cast<float>(link & p.x_mask), static_cast<float>((link >> p.y_shift) & p.y_mask),
            static_cast<Z>(link >> p.z_shift), level_zero(link & p.x_mask)};
  }
};

template <class T>
struct Global : ByAddress<T> {
  __device__ static T load(const ImageView& /*image*/, const T* at) { return *at; }
  __device__ static void store(const ImageView& /*image*/, const T* at, T texel) {
    *const_cast<T*>(at) = texel;
  }
};

template <class T>
struct Ldg : ByAddress<T> {
  __device__ static T load(const ImageView& /*image*/, const T* at) { return __ldg(at); }
};

template <class T>
struct Tex1d : ByIndex<T> {
  __device__ static T load(const ImageView& image, int at) {
    return tex1Dfetch<T>(image.texture, at);
  }
};

/// Both `pitch2d` and `array2d`: they differ in the texture object alone.
template <class T>
struct Tex2d : ByXy<T> {
  __device__ static T load(const ImageView& image, ByXy<T>::Place at) {
    return tex2DLod<T>(image.texture, at.x, at.y, at.mipmap_level);
  }
  __device__ static T plain(const ImageView& image, ByXy<T>::Place at) {
    return tex2D<T>(image.texture, at.x, at.y);
  }
};

template <class T>
struct Tex3d : ByXyz<T, float> {
  __device__ static T load(const ImageView& image, ByXyz<T, float>::Place at) {
    return tex3DLod<T>(image.texture, at.x, at.y, at.z, at.mipmap_level);
  }
  __device__ static T plain(const ImageView& image, ByXyz<T, float>::Place at) {
    return tex3D<T>(image.texture, at.x, at.y, at.z);
  }
};

template <class T>
struct Layered : ByXyz<T, int> {
  __device__ static T load(const ImageView& image, ByXyz<T, int>::Place at) {
    return tex2DLayeredLod<T>(image.texture, at.x, at.y, at.z, at.mipmap_level);
  }
  __device__ static T plain(const ImageView& image, ByXyz<T, int>::Place at) {
    return tex2DLayered<T>(image.texture, at.x, at.y, at.z);
  }
};

template <class T>
struct Surface {
  using Texel = T;
  static constexpr std::size_t axes = 2;
  /// A surface takes x in bytes.
  __device__ static int2 at(int x, int y, int /*z*/) {
    return {x * static_cast<int>(sizeof(T)), y};
  }
  __device__ static int2 locate(const ImageView& image, std::uint32_t link) {
    const Packing& p = image.packing;
    return {static_cast<int>((link & p.x_mask) * sizeof(T)), static_cast<int>(link >> p.y_shift)};
  }
  __device__ static T load(const ImageView& image, int2 at) {
    return surf2Dread<T>(image.surface, at.x, at.y);
  }
  __device__ static T plain(const ImageView& image, int2 at) { return load(image, at); }
  __device__ static void store(const ImageView& image, int2 at, T texel) {
    surf2Dwrite(texel, image.surface, at.x, at.y);
  }
};

/// A value of the fetch type of the path `On`.
template <Path On, class T>
auto fetch_type() {
  if constexpr (On == Path::global) return Global<T>{};
  if constexpr (On == Path::ldg) return Ldg<T>{};
  if constexpr (On == Path::tex1d) return Tex1d<T>{};
  if constexpr (On == Path::pitch2d || On == Path::array2d) return Tex2d<T>{};
  if constexpr (On == Path::array3d) return Tex3d<T>{};
  if constexpr (On == Path::layered) return Layered<T>{};
  if constexpr (On == Path::surface) return Surface<T>{};
}

}  // namespace texprobe::gpu
