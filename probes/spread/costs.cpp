// What a warp-wide fetch costs the SM, and how long its warp waits.

#include <tuple>

#include "probes/spread/spread.hpp"

namespace texprobe::spread {

namespace {

Estimate with_cost(const Estimate& estimate, const Runs& runs) {
  if (runs.quiet.empty()) return disturbed(estimate, runs.lost);
  const std::optional<double> cycles = cost_of(runs);
  if (!cycles) return undetermined(estimate, "no fetch ended inside the window");
  const double margin = cost_margin(runs.any().experiment()->level);
  return found(estimate, rounded(*cycles, 2),
               {rounded(*cycles * (1 - margin), 2), rounded(*cycles * (1 + margin), 2)});
}

/// A queue ties its fetches' times together, so the part of the wait that is spent in it varies
/// between runs as the cost does, however many fetches are timed.
Estimate with_wait(const Estimate& estimate, const Runs& runs, const Runs& at_level,
                   const StrayShare& strays) {
  const double timer_cycles = runs.any().measurement().timer_cycles;
  Estimate wait = with_latency(estimate, pooled(runs), timer_cycles, strays);
  if (runs.any().chase().warps == 1) return wait;
  const Runs alone =
      filter(at_level, [](const Run& run) { return is_contiguous(run) && run.chase().warps == 1; });
  const double queued = number_in(wait.value) + timer_cycles - quantile(pooled(alone), 0.5);
  const double margin = cost_margin(runs.any().experiment()->level) * std::max(0.0, queued);
  return found(
      wait, number_in(wait.value),
      {rounded(number_in(wait.low) - margin, 1), rounded(number_in(wait.high) + margin, 1)});
}

/// What a nearer level served made the fetches quicker, by no more than its `share` of them.
Estimate allowing_for(Estimate estimate, double share) {
  if (estimate.status == Status::ok && share > 0)
    estimate.high = rounded(number_in(estimate.high) / (1 - share), 2);
  return estimate;
}

}  // namespace

Estimates costs_among(const IndexedRecording& recording, const Subject& subject, const Runs& all) {
  Estimates estimates;
  for (const auto& [placement, at_level] : group_by(all, placement_of)) {
    const auto& [level, footprint_bytes, carveout_bytes] = placement;
    const Service service{recording, subject, at_level};
    const auto points = group_by(at_level, [](const Run& run) {
      return std::tuple{run.chase().axis, run.chase().spread, run.chase().warps};
    });
    for (const auto& [settings, runs] : points) {
      const auto& [axis, spread, warps] = settings;
      Estimate cost = new_estimate(fetch_cost, subject, axis, spread, warps, level, footprint_bytes,
                                   carveout_bytes);
      cite(cost, runs);
      const Estimate latency = renamed(cost, fetch_latency);
      const double share = service.nearer_share(runs);
      cost = service.fault(cost, runs).value_or(allowing_for(with_cost(cost, runs), share));
      estimates.push_back(cost);
      estimates.push_back(cost.status == Status::ok
                              ? allowing_for(with_wait(latency, runs, at_level,
                                                       split_after(recording, subject).strays),
                                             share)
                              : inherit_failure(latency, cost));
    }
  }
  return estimates;
}

}  // namespace texprobe::spread
