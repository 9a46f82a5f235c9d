// The occupancy probe, with the settings under which a GPU of 2008 was measured.

#include "probes/occupancy/occupancy.hpp"
#include "probes/spread/spread.hpp"

namespace texprobe::classic {

namespace {

constexpr Sweep classic_sweep{"classic"};

constexpr std::uint64_t classic_footprint_bytes = 32 * mib;

/// The lanes then lie 128 KiB apart, in 4-byte texels.
constexpr std::uint32_t distant_spread = 1U << 20U;

void study_classic(Campaign& campaign, const Axes& axes) {
  for (const Path path : axes.of(setting::path))
    if (axes_of(path) != 1)
      throw InputError("the classic experiment reads linear memory, not " + name_of(path) +
                       "; use " + linear_paths_text());
  // The GPUs of that time had no L2 that could hold any of it.
  occupancy::measure(campaign,
                     axes.with(setting::footprint, {classic_footprint_bytes})
                         .with(setting::level, {Level::dram})
                         .with(setting::spread, {warp_lanes, distant_spread})
                         .with(setting::warps, {1, Amount::max}),
                     classic_sweep);
}

Estimates estimate_costs(const IndexedRecording& recording, const Subject& subject) {
  return spread::costs_among(recording, subject, select(recording, subject, classic_sweep));
}

}  // namespace

Study study() {
  return {"What do sequential and distant lanes cost, beside a GPU of 2008?",
          "--path tex1d,global",
          {},
          study_classic,
          {Path::tex1d}};
}

Estimator estimator() {
  return {{classic_sweep},
          {spread::fetch_cost, spread::fetch_latency},
          estimate_costs,
          nullptr,
          {quantity::l1_latency}};
}

}  // namespace texprobe::classic
