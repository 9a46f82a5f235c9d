#pragma once

#include "probes/core/experiment/whole_gpu.hpp"

namespace texprobe::bandwidth {

/// With lanes further apart a stream would skip lines, and a nearer level could hold the rest.
inline constexpr std::uint64_t max_stream_stride_bytes = 128;

/// Streams through an image.
struct Stream : WholeGpu {
  static const Kernel& kernel();

  /// A `copy` stores to global memory.
  enum class Kind : std::uint8_t { read, write, copy };
  friend constexpr auto names_of(Kind /*tag*/) { return named("kernel", "read", "write", "copy"); }

  Kind kind = Kind::read;
  /// A read takes every other texel by this path.
  std::optional<Path> rival;
  /// The texels between lanes, along x.
  Coord stride{1, 1, 1};
  /// The lanes of each warp that work, and the texels by which warps are misaligned.
  std::uint32_t lanes = warp_lanes;
  std::uint32_t offset = 0;

  bool operator==(const Stream&) const = default;
};

void validate(const Stream& e);
gpu::Launch launch_for(const Stream& e, const Gpu& gpu);
Measurement time_on_gpu(gpu::LaunchTimer& timer, const Stream& e);

}  // namespace texprobe::bandwidth
