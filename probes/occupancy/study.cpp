#include "probes/occupancy/occupancy.hpp"
#include "probes/spread/spread.hpp"

namespace texprobe::occupancy {
namespace {

void study_occupancy(Campaign& campaign, const Axes& axes) {
  measure(campaign, axes, occupancy_sweep);
}

}  // namespace

void measure(Campaign& campaign, const Axes& axes, Sweep sweep) {
  // A contiguous warp, and one whose lanes each have a line to themselves.
  const std::vector<std::uint32_t> usual_spreads{warp_lanes, 1024};
  for (const Chase& placement : spread::placements_of(campaign, axes, {Level::l2})) {
    // One contiguous warp shows which level answers.
    std::vector<Chase> batch{spread::spread_out(placement, warp_lanes, Axis::x, 1)};
    for (const Axis axis : spread::directions_of(axes, {Axis::x}, placement.path)) {
      for (const std::uint32_t spread : axes.of(setting::spread, usual_spreads)) {
        for (const std::uint32_t warps :
             warps_of(axes, {1, 2, 4, 8, 16, 24, 32, 48, Amount::max}, campaign.source())) {
          batch.push_back(spread::spread_out(placement, spread, axis, warps));
          if (axes.characterizing && warps > 1) batch.back().keep = Keep::pooled;
        }
      }
    }
    campaign.measure(sweep, batch);
  }
}

Study study() {
  return {"How many warps does it take to hide the latency?",
          "--spread 32,512 --warps 1:32:x2 --level dram",
          {setting::spread, setting::axis, setting::warps, setting::level, setting::footprint,
           setting::carveout},
          study_occupancy,
          {Path::global, Path::tex1d}};
}

}  // namespace texprobe::occupancy
