#pragma once

#include "probes/core/experiment/whole_gpu.hpp"

namespace texprobe::staging {

/// How a tile gets into shared memory: through registers by a load or a texture fetch, by
/// `cp.async`, or by the tensor copy engine.
enum class Method : std::uint8_t { load, texture, async, tensor };
constexpr auto names_of(Method /*tag*/) {
  return named("method", "load", "texture", "cp.async", "tensor");
}

constexpr Path path_of(Method method) {
  return method == Method::texture ? Path::tex1d : Path::global;
}

/// What a block of `staging` brings into shared memory at a time.
inline constexpr std::uint32_t tile_bytes = 16 * kib;

/// Brings tiles of linear memory into shared memory.
struct Staging : WholeGpu {
  static const Kernel& kernel();

  Method method = Method::load;
  /// Successive lanes put their texels this far apart, along x.
  Coord stride{1, 1, 1};

  bool operator==(const Staging&) const = default;
};

void validate(const Staging& e);
gpu::Launch launch_for(const Staging& e, const Gpu& gpu);
Measurement time_on_gpu(gpu::LaunchTimer& timer, const Staging& e);

}  // namespace texprobe::staging
