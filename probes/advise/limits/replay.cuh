#pragma once

#include <vector>

#include "probes/advise/limits/kernel.hpp"
#include "probes/cuda/launch_timer.hpp"

namespace texprobe::advise::limits {

/// One warp's fetch from one of the user's textures.
struct ReplayedFetch {
  cudaTextureObject_t texture;
  Fetch fetch;
  bool lod0;
  unsigned channels;
  KeptWarp warp;
};

/// The cycles that each takes an SM whose warps all make it over and over, so that it hits L1.
std::vector<float> cycles_of(gpu::LaunchTimer& timer, const std::vector<ReplayedFetch>& fetches);

}  // namespace texprobe::advise::limits
