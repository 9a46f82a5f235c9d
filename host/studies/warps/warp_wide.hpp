#pragma once

#include <cstdint>
#include <vector>

#include "study.hpp"

/// Experiments in which all 32 lanes of each warp fetch.
namespace texprobe::studies {

/// One experiment for each subject, level, footprint and carve-out of `axes`, to pass to
/// `spread_out`. It measures the reference latencies that each will be checked against.
std::vector<Chase> placements_of(Campaign& campaign, const Axes& axes,
                                 const std::vector<Level>& usual_levels);

/// The axes of `axes` that `path` has, or else those of `usual_axes`.
std::vector<Axis> directions_of(const Axes& axes, const std::vector<Axis>& usual_axes, Path path);

/// What a warp's read of shared memory costs at the spreads of `axes`.
void measure_banks(Campaign& campaign, const Axes& axes);

/// `placement` run by `warps` warps whose lanes lie across `spread` texels along `axis`.
Chase spread_out(const Chase& placement, std::uint32_t spread, Axis axis, std::uint32_t warps);

}  // namespace texprobe::studies
