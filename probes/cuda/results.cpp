#include "probes/cuda/launcher.hpp"

#include <algorithm>
#include <cmath>
#include <string>

namespace texprobe::gpu {
namespace {

Histogram histogram_of(const WarpResult& warp) {
  Histogram histogram;
  for (std::uint32_t bin = 0; bin < bin_count; ++bin)
    if (warp.cells[bin] != 0) histogram.emplace_back(cycles_of_bin(bin), warp.cells[bin]);
  return histogram;
}

/// The last round began after the window's end. The one before straddles it, and counts in part.
double fetches_within(const Rounds& rounds, std::uint32_t window_cycles) {
  if (rounds.count < 2) return 0;
  const double part = static_cast<double>(window_cycles - rounds.previous_began) /
                      (rounds.last_began - rounds.previous_began);
  return (rounds.count - 2 + part) * fetches_per_round;
}

}  // namespace

Measurement summarize(const Chase& experiment, const Job& job, std::span<const WarpResult> warps) {
  Measurement measurement;
  measurement.sm = job.sm;
  measurement.window_cycles = experiment.window_cycles;
  // An interruption stops every warp, whereas an unfair scheduler stops only some.
  measurement.stall_cycles =
      std::ranges::min(warps, {}, &WarpResult::longest_gap_cycles).longest_gap_cycles;
  for (const WarpResult& warp : warps) {
    if (warp.ended_on == 1 + job.sm && !warp.went_on_alone) ++measurement.resident_warps;
    measurement.window_fetches +=
        fetches_within(warp.rounds, experiment.window_cycles) * pieces_of(experiment);
    if (experiment.keep == Keep::ordered)
      measurement.samples.assign(warp.cells.begin(), warp.cells.begin() + experiment.timed_fetches);
    else if (experiment.keep == Keep::pooled && !measurement.histograms.empty())
      add_to(measurement.histograms.front(), histogram_of(warp));
    else
      measurement.histograms.push_back(histogram_of(warp));
  }
  measurement.window_fetches = std::round(10 * measurement.window_fetches) / 10;
  if (experiment.level == Level::l2) {
    const std::uint64_t pause_ns = warps.front().started_at_ns - job.primed_at_ns;
    const std::uint64_t gap_us = std::max<std::uint64_t>(pause_ns, job.prime_gap_ns) / 1000;
    measurement.prime_gap_us =
        static_cast<std::uint32_t>(std::min<std::uint64_t>(gap_us, UINT32_MAX));
  }
  return measurement;
}

void check_ends(const Chase& experiment, const Job& job, const Packing& packing,
                std::span<const WarpResult> warps) {
  for (std::uint32_t w = 0; w < experiment.warps; ++w) {
    const WarpResult& warp = warps[w];
    if (warp.ended_on == 0) continue;
    const std::uint64_t position =
        job.route.start(w, experiment.warps) + links_followed(experiment, warp);
    const std::uint32_t expected = packing.link_to(
        job.in_image(job.route.at(static_cast<std::uint32_t>(position % job.route.length()))));
    if (warp.end_link == expected && warp.lanes_in_formation) continue;
    throw WrongResult("the chain on " + name_of(experiment.path) + " over " +
                      format_bytes(experiment.footprint_bytes) + " left its route: warp " +
                      std::to_string(w) + " ended at link " + std::to_string(warp.end_link) +
                      (warp.lanes_in_formation ? "" : " with its lanes astray") + ", and " +
                      std::to_string(expected) + " was due");
  }
}

}  // namespace texprobe::gpu
