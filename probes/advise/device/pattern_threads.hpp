#pragma once

// NVRTC reads this file too, with stand-ins for these headers.
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "texprobe/detail/path.hpp"

#ifdef __CUDACC__
#define TEXPROBE_ANYWHERE __host__ __device__
#else
#define TEXPROBE_ANYWHERE
#endif

#ifdef __CUDA_ARCH__
#define TEXPROBE_UNROLL _Pragma("unroll 32")
#else
#define TEXPROBE_UNROLL
#endif

/// The access patterns of `advise`, each written once for the GPU and the host.
///
/// A pattern has a grid of `threads`, each of which takes `samples`. Called with a thread and a
/// reader, it returns their sum. A reader has `at(x, y, z)` for a texel, `clamped(x, y, z)` for one
/// that may lie outside, and `between(x, y, z)` to interpolate, with texels at whole coordinates.
/// Coordinates are worked out with explicit fused operations, so both sides get the same bits.
namespace texprobe {

/// A star: the thread's own texel, and those up to `radius` away along each axis.
template <std::size_t Axes>
struct Stencil {
  static constexpr std::size_t axes = Axes;
  static constexpr bool interpolates = false;
  Coord threads;
  std::uint32_t samples;
  int radius;

  TEXPROBE_ANYWHERE auto operator()(int x, int y, int z, auto& read) const {
    const auto ring = [&](int d) {
      auto sum = read.clamped(x - d, y, z) + read.clamped(x + d, y, z) + read.clamped(x, y - d, z) +
                 read.clamped(x, y + d, z);
      if constexpr (Axes == 3) sum += read.clamped(x, y, z - d) + read.clamped(x, y, z + d);
      return sum;
    };
    // The nearest ring stands outside the loop, so that its fetches overlap with the centre's.
    auto sum = read.at(x, y, z) + ring(1);
    for (int d = 2; d <= radius; ++d) sum += ring(d);
    return sum;
  }
};

/// Each pixel of the square that stays inside the image samples it at angles spread over a half
/// turn about the centre.
struct Rotation {
  static constexpr std::size_t axes = 2;
  static constexpr bool interpolates = true;
  Coord threads;
  std::uint32_t samples;
  float centre_x, centre_y, middle;
  float cosine, sine;

  TEXPROBE_ANYWHERE auto operator()(int x, int y, int /*z*/, auto& read) const {
    float u = static_cast<float>(x) - middle;
    float v = static_cast<float>(y) - middle;
    decltype(read.at(0, 0, 0)) sum = 0;
    for (std::uint32_t angle = 0; angle < samples; ++angle) {
      sum += read.between(centre_x + u, centre_y + v, 0);
      const float turned = fmaf(u, cosine, -(v * sine));
      v = fmaf(u, sine, v * cosine);
      u = turned;
    }
    return sum;
  }
};

/// Parallel rays, twice as many each way as the volume has texels, through the largest cube
/// that fits into it with its edges along (2, 2, -1), (-1, 2, 2) and (2, -1, 2).
struct RayMarch {
  static constexpr std::size_t axes = 3;
  static constexpr bool interpolates = true;
  Coord threads;
  std::uint32_t samples;
  /// A fifth of the volume's size along each axis, and what one ray or step adds to a share of 1.
  std::array<float, 3> fifth;
  std::array<float, 3> pitch;

  TEXPROBE_ANYWHERE auto operator()(int x, int y, int /*z*/, auto& read) const {
    const float a = fmaf(static_cast<float>(x) + 0.5F, pitch[0], -0.5F);
    const float b = fmaf(static_cast<float>(y) + 0.5F, pitch[1], -0.5F);
    const float from_x = (fmaf(2, a, -b) + 2.5F) * fifth[0];
    const float from_y = fmaf(2, a + b, 2.5F) * fifth[1];
    const float from_z = (fmaf(2, b, -a) + 2.5F) * fifth[2];
    decltype(read.at(0, 0, 0)) sum = 0;
    for (std::uint32_t step = 0; step < samples; ++step) {
      const float c = fmaf(static_cast<float>(step) + 0.5F, pitch[2], -0.5F);
      sum += read.between(fmaf(c, 2 * fifth[0], from_x), fmaf(c, -fifth[1], from_y),
                          fmaf(c, 2 * fifth[2], from_z));
    }
    return sum;
  }
};

/// Coordinates from a list in memory.
template <std::size_t Axes, bool Interpolates>
struct Listed {
  static constexpr std::size_t axes = Axes;
  static constexpr bool interpolates = Interpolates;
  Coord threads;
  std::uint32_t samples;
  std::uint32_t listed_threads;
  const std::uint32_t* words;

  TEXPROBE_ANYWHERE auto operator()(int x, int /*y*/, int /*z*/, auto& read) const {
    const std::uint32_t thread = static_cast<std::uint32_t>(x) % listed_threads;
    const std::uint32_t lane = thread % warp_lanes;
    const std::uint32_t* word = words + ((thread - lane) * samples * Axes) + lane;
    decltype(read.at(0, 0, 0)) sum = 0;
    // Each read waits for its coordinates, so many must be under way, as with a fixed count.
    TEXPROBE_UNROLL
    for (std::uint32_t i = 0; i < samples; ++i) {
      std::array<std::conditional_t<Interpolates, float, int>, 3> at{};
      for (std::size_t axis = 0; axis < Axes; ++axis, word += warp_lanes) {
        const std::uint32_t bits = *word;
        memcpy(&at[axis], &bits, sizeof(bits));
      }
      if constexpr (Interpolates)
        sum += read.between(at[0], at[1], at[2]);
      else
        sum += read.at(at[0], at[1], at[2]);
    }
    return sum;
  }
};

}  // namespace texprobe
