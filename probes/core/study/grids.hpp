#pragma once

#include <cstdint>
#include <vector>

#include "probes/core/experiment/whole_gpu.hpp"
#include "probes/core/study/campaign.hpp"

/// Planning the grids of experiments that fill the GPU.
namespace texprobe {

/// The start of every such experiment: the kernel `T` on `subject`, with the user's seed.
template <std::derived_from<WholeGpu> T>
T kernel_on(const Campaign& campaign, const Subject& subject) {
  T e;
  e.path = subject.path;
  e.texel_bytes = subject.texel_bytes;
  e.seed = campaign.recording().seed;
  return e;
}

/// A power of two that `level` holds and no nearer level does, by the nominal sizes.
std::uint64_t whole_gpu_footprint(Level level, const Source& source);

/// An image of `texels`, a power of two, as near a cube as `axes` allow. Blocks of 32 by 32 tile
/// it.
Coord even_extent(std::uint64_t texels, std::size_t axes);

/// Measures those of `wanted` that are possible, since a grid of options has holes. If the user
/// chose any of `axes`, the findings say what was left out. Throws the first InputError if nothing
/// is left.
void measure_possible(Campaign& campaign, Sweep sweep, const std::vector<Experiment>& wanted,
                      const Axes& axes);

template <std::derived_from<WholeGpu> T>
void measure_possible(Campaign& campaign, Sweep sweep, const std::vector<T>& wanted,
                      const Axes& axes) {
  measure_possible(campaign, sweep, std::vector<Experiment>{wanted.begin(), wanted.end()}, axes);
}

}  // namespace texprobe
