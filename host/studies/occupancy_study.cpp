#include "plans.hpp"
#include "texprobe/units.hpp"
#include "warp_wide.hpp"

namespace texprobe::studies {
namespace {

constexpr std::uint64_t classic_footprint_bytes = 32 * mib;

/// The lanes then lie 128 KiB apart, in 4-byte texels.
constexpr std::uint32_t distant_spread = 1U << 20U;

void sweep_occupancy(Campaign& campaign, const Axes& axes, Sweep sweep) {
  // A contiguous warp, and one whose lanes each have a line to themselves.
  const std::vector<std::uint32_t> usual_spreads{warp_lanes, 1024};
  for (const Experiment& placement : placements_of(campaign, axes, {Level::l2})) {
    // One contiguous warp shows which level answers.
    std::vector<Experiment> batch{spread_out(placement, warp_lanes, Axis::x, 1)};
    for (const Axis axis : directions_of(axes, {Axis::x}, placement.path)) {
      for (const std::uint32_t spread : or_else(axes.spreads, usual_spreads)) {
        for (const std::uint32_t warps :
             warps_of(axes, {1, 2, 4, 8, 16, 24, 32, 48, most_warps}, campaign.source())) {
          batch.push_back(spread_out(placement, spread, axis, warps));
          if (axes.compact && warps > 1) batch.back().keep = Keep::pooled;
        }
      }
    }
    campaign.measure(sweep, batch);
  }
}

}  // namespace

void study_occupancy(Campaign& campaign, const Axes& axes) {
  sweep_occupancy(campaign, axes, Sweep::occupancy);
}

void study_classic(Campaign& campaign, const Axes& axes) {
  for (const Path path : axes.paths) {
    if (axes_of(path) != 1)
      throw InputError("the classic experiment reads linear memory, not " + name_of(path) +
                       "; use global, ldg or tex1d");
  }
  Axes preset = axes;
  preset.footprints = {classic_footprint_bytes};
  // The GPUs of that time had no L2 that could hold any of it.
  preset.levels = {Level::dram};
  preset.spreads = {warp_lanes, distant_spread};
  preset.warps = {1, most_warps};
  sweep_occupancy(campaign, preset, Sweep::classic);
}

}  // namespace texprobe::studies
