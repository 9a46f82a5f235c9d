#include "evidence/levels.hpp"

#include <algorithm>
#include <cmath>

#include "estimators.hpp"
#include "evidence/verdicts.hpp"
#include "throughput/launches.hpp"
#include "warps/cost.hpp"

namespace texprobe::analysis {
namespace {

/// Up to this share from another level widens an interval. More leaves no figure.
constexpr double most_foreign_share = 1.0 / 8;

/// A stream comes back to a line only after all the others, so a cache this much smaller has lost
/// it by then.
constexpr double stream_excess = 4;

/// No GPU has a longer sector or line.
constexpr double longest_sector_bytes = 32;
constexpr double longest_line_bytes = 128;

/// The most that L1 holds of `subject` beside `carveout_bytes`.
double l1_bytes_of(const IndexedRecording& recording, const Subject& subject,
                   std::uint32_t carveout_bytes) {
  const Estimate capacity = dense_capacity(recording, subject);
  const double bytes = number_in(capacity.value);
  if (capacity.status != Status::ok) return std::max<double>(bytes, largest_l1_bytes);
  return bytes - std::max(0.0, 1.0 * carveout_bytes - key::carveout.of(capacity));
}

/// One contiguous warp queues behind nobody, so its latency shows the level.
std::optional<Estimate> latency_fault(const IndexedRecording& recording, const Subject& subject,
                                      const Runs& at_level) {
  if (subject.path == Path::shared) return std::nullopt;
  const Runs alone = filter(
      at_level, [](const Run& run) { return is_contiguous(run) && run.experiment.warps == 1; });
  if (alone.empty())
    return undetermined({}, "the recording lacks one contiguous warp at this level");
  if (alone.quiet.empty()) return disturbed({}, alone.lost);
  const Level named = alone.any().experiment().level;
  // A lone warp reads too little of a footprint to overflow L2, as many warps would.
  const std::uint64_t l2_bytes = recording.source.l2_bytes;
  if (named == Level::l2 && l2_bytes > 0 && alone.any().experiment().footprint_bytes > l2_bytes)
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
  const Experiment& e = run.experiment;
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
  if (at_level.any().experiment().level != Level::l1)
    l1_bytes_ = l1_bytes_of(recording, subject, at_level.any().measurement().carveout_bytes);
}

double Service::nearer_share(const Runs& runs) const {
  // The places of a random walk share sectors, so a cache serves its part of the footprint. L2
  // starts empty before a walk through DRAM, and holds on average half of what the walk fetches.
  double share = 0;
  for (const RunRef& ref : runs.quiet) {
    const double in_l2 = ref.experiment().level == Level::dram ? bytes_fetched(*ref.run) / 2 : 0;
    share = std::max(
        share, std::max(l1_bytes_, in_l2) / static_cast<double>(ref.experiment().footprint_bytes));
  }
  return share > negligible_share ? share : 0;
}

std::optional<Estimate> Service::fault(const Estimate& estimate, const Runs& runs) const {
  if (failure_) return inherit_failure(estimate, *failure_);
  const double share = nearer_share(runs);
  if (share <= most_foreign_share) return std::nullopt;
  const Level level = runs.any().experiment().level;
  return undetermined(estimate, (level == Level::l2 ? "l1" : "a cache") +
                                    (" may serve " + percent(share)) +
                                    " of this footprint, which is meant for " + name_of(level) +
                                    "; raise --footprint" +
                                    (level == Level::l2 ? ", or shrink l1 with --carveout" : ""));
}

Estimate held_to_level(Estimate rate, const WholeGpu& e, const IndexedRecording& recording) {
  if (rate.status != Status::ok) return rate;
  const Workload& w = e.workload;
  const Subject chased{e.path, link_bytes};
  if (e.level == Level::l1) {
    for (const Path path : {e.path, e.rival.value_or(e.path)}) {
      if (latency_runs(recording, {path, link_bytes}, Level::l1).empty()) continue;
      const Split split = split_after(recording, {path, link_bytes});
      if (!split.cycles) return inherit_failure(rate, split.failure);
    }
    return rate;
  }
  // Idle lanes skip lines.
  const double touched = std::min(1.0, std::max(longest_line_bytes, 1.0 * w.lanes * e.texel_bytes) /
                                           (warp_lanes * e.texel_bytes));
  const double bytes = touched * static_cast<double>(e.footprint_bytes);
  const auto too_small = [&](const char* nearer) {
    return undetermined(rate, "this device has no room for a footprint that is served from " +
                                  name_of(e.level) + " and too large for " + nearer);
  };
  if (e.level == Level::l2) {
    const bool reads =
        w.kernel == Kernel::read || w.kernel == Kernel::copy || w.kernel == Kernel::staging;
    const double read_bytes = w.kernel == Kernel::copy ? bytes / 2 : bytes;
    const bool beyond_l1 = !reads || read_bytes >= stream_excess * largest_l1_bytes ||
                           read_bytes >= stream_excess * l1_bytes_of(recording, chased, 0);
    return beyond_l1 ? rate : too_small("l1");
  }
  const double share = static_cast<double>(recording.source.l2_bytes) / bytes;
  if (share > 1 / stream_excess) return too_small("l2");
  if (w.kernel != Kernel::store && w.kernel != Kernel::gl_store && share > 2 * negligible_share)
    rate.low = significant(number_in(rate.low) * (1 - share), 4);
  const std::uint32_t peak_gb_s = recording.source.peak_dram_gb_s;
  if (peak_gb_s == 0 || number_in(rate.low) <= peak_gb_s) return rate;
  return undetermined(rate, "it exceeds the nominal " + std::to_string(peak_gb_s) +
                                " GB/s of DRAM, so a cache served part of it");
}

}  // namespace texprobe::analysis
