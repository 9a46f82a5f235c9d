#include "plans.hpp"
#include "warp_wide.hpp"

namespace texprobe::studies {

void study_occupancy(Campaign& campaign, const Axes& axes) {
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
    campaign.measure(Sweep::occupancy, batch);
  }
}

}  // namespace texprobe::studies
