#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "images.hpp"
#include "texprobe/device.hpp"

namespace texprobe::gpu {

/// Experiments that run at once, each on its own SM and in its own slice of one image.
struct LaunchPlan {
  ImageShape image;
  /// Positions in the batch.
  std::vector<std::size_t> members;
  /// Where each member's slice begins.
  std::vector<Coord> origins;
};

/// Shares `batch` out among launches. Only L1 experiments that need the same kernel, carve-out and
/// image cross-section go together; the others would disturb each other in L2.
std::vector<LaunchPlan> plan_launches(std::span<const Experiment> batch, const Device& device);

}  // namespace texprobe::gpu
