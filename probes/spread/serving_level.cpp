// Whether the level that a figure names is the one that served it.

#include <algorithm>
#include <cmath>

#include "probes/size/size.hpp"
#include "probes/spread/spread.hpp"

namespace texprobe::spread {
namespace {

/// Up to this share from another level widens an interval. More leaves no figure.
constexpr double most_foreign_share = 1.0 / 8;

/// No GPU has a longer sector.
constexpr double longest_sector_bytes = 32;

/// One contiguous warp queues behind nobody, so its latency shows the level.
std::optional<Estimate> latency_fault(const IndexedRecording& recording, const Subject& subject,
                                      const Runs& at_level) {
  if (is_uncached(subject.path)) return std::nullopt;
  const Runs alone =
      filter(at_level, [](const Run& run) { return is_contiguous(run) && run.chase().warps == 1; });
  if (alone.empty())
    return undetermined({}, "the recording lacks one contiguous warp at this level");
  if (alone.quiet.empty()) return disturbed({}, alone.lost);
  const Level named = alone.any().experiment()->level;
  // A lone warp reads too little of a footprint to overflow L2, as many warps would.
  const std::uint64_t l2_bytes = recording.source.l2_bytes;
  if (named == Level::l2 && l2_bytes > 0 && alone.any().experiment()->footprint_bytes > l2_bytes)
    return undetermined({}, "this footprint is served from beyond l2, whose nominal size is " +
                                format_bytes(l2_bytes) + "; change --footprint or --level");
  const double strays = split_after(recording, subject).strays.interval.high;
  Level serving = Level::l1;
  for (const Level level : {Level::l1, Level::l2}) {
    if (level > named) break;
    const Split split = split_after(recording, subject, level);
    if (!split.cycles) return split.failure;
    const double most = level == named ? std::min(0.5, most_foreign_share + strays) : 0.5;
    if (miss_share(alone, *split.cycles) <= most) break;
    serving = level == Level::l1 ? Level::l2 : Level::dram;
  }
  if (serving == named) return std::nullopt;
  return undetermined({}, "this footprint is served from " +
                              (serving > named ? "beyond " + name_of(named)
                                               : name_of(serving) + ", not " + name_of(named)) +
                              "; change --footprint or --level");
}

/// The bytes that a run brought in, at most.
double bytes_fetched(const Run& run) {
  const Chase& e = run.chase();
  const double across =
      e.axis == Axis::x ? 1.0 * e.spread * e.texel_bytes / longest_sector_bytes : e.spread;
  const double sectors = std::min<double>(std::ceil(across), warp_lanes);
  return (run.measurement.window_fetches + (1.0 * e.warps * e.timed_fetches)) * sectors *
         longest_sector_bytes;
}

std::string percent(double share) {
  return std::to_string(std::lround(100 * std::min(1.0, share))) + "%";
}

}  // namespace

Service::Service(const IndexedRecording& recording, const Subject& subject, const Runs& at_level)
    : failure_{latency_fault(recording, subject, at_level)} {
  if (at_level.any().experiment()->level != Level::l1)
    l1_bytes_ =
        size::most_l1_bytes(recording, subject, at_level.any().measurement().carveout_bytes);
}

double Service::nearer_share(const Runs& runs) const {
  // The places of a random walk share sectors, so a cache serves its part of the footprint. L2
  // starts empty before a walk through DRAM, and holds on average half of what the walk fetches.
  double share = 0;
  for (const RunRef& ref : runs.quiet) {
    const double in_l2 = ref.experiment()->level == Level::dram ? bytes_fetched(*ref.run) / 2 : 0;
    share = std::max(
        share, std::max(l1_bytes_, in_l2) / static_cast<double>(ref.experiment()->footprint_bytes));
  }
  return share > negligible_share ? share : 0;
}

std::optional<Estimate> Service::fault(const Estimate& estimate, const Runs& runs) const {
  if (failure_) return inherit_failure(estimate, *failure_);
  const double share = nearer_share(runs);
  if (share <= most_foreign_share) return std::nullopt;
  const Level level = runs.any().experiment()->level;
  return undetermined(estimate, (level == Level::l2 ? "l1" : "a cache") +
                                    (" may serve " + percent(share)) +
                                    " of this footprint, which is meant for " + name_of(level) +
                                    "; raise --footprint" +
                                    (level == Level::l2 ? ", or shrink l1 with --carveout" : ""));
}

}  // namespace texprobe::spread
