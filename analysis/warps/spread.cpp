#include <algorithm>
#include <cmath>

#include "estimators.hpp"
#include "evidence/levels.hpp"
#include "evidence/verdicts.hpp"
#include "settings.hpp"
#include "warps/cost.hpp"

namespace texprobe::analysis {
namespace {

/// Spreads further apart than this factor do not pin down a window between them.
constexpr double widest_spread_step = 2;

/// An edge that may lie anywhere within more than this factor moves from run to run.
constexpr double widest_interval = 4;

struct SpreadCost {
  double spread = 0;
  double cycles = 0;
  /// The share by which chance may have moved it.
  double chance = 0;
  /// The share by which a nearer level may have lowered it.
  double nearer = 0;
};

/// A lone warp in DRAM completes only a hundred fetches in a window, and their times vary widely.
double chance_in_cost(const Runs& runs) {
  const Histogram timed = pooled(runs);
  const Interval mean = trimmed_mean_interval(timed, 0.05);
  const double counted = runs.any().measurement().window_fetches;
  if (mean.high <= 0 || counted <= 0) return 0;
  return (mean.high - mean.low) / (mean.high + mean.low) *
         std::sqrt(static_cast<double>(total(timed)) / counted);
}

Estimate find_window(Estimate estimate, const Runs& reference, const Runs& sweep, double tolerance,
                     Chance chance, const Service& service) {
  cite(estimate, reference);
  cite(estimate, sweep);
  const std::optional<double> reference_cost = cost_of(reference);
  if (!reference_cost)
    return reference.lost.empty()
               ? undetermined(estimate, "the recording lacks the contiguous warp's cost")
               : disturbed(estimate, reference.lost);
  estimate.details = {{"contiguous_cost_cycles", rounded(*reference_cost, 2)},
                      {"tolerance", tolerance}};
  const auto chance_in = [&](const Runs& runs) {
    return chance == Chance::ignored ? 0 : chance_in_cost(runs);
  };
  const double reference_chance = chance_in(reference);
  std::vector<SpreadCost> costs;
  for (const auto& [spread, runs] :
       group_by(sweep, [](const Run& run) { return run.experiment.spread; })) {
    if (const auto cost = cost_of(runs))
      costs.push_back({static_cast<double>(spread), *cost,
                       std::hypot(chance_in(runs), reference_chance), service.nearer_share(runs)});
  }
  // With `side` at -1 or 1, the limit is moved that way by all that a cost may be off.
  const double margin = cost_margin(sweep.any().experiment().level);
  const auto first_above = [&](double side) {
    return std::ranges::find_if(costs, [&](const SpreadCost& c) {
      const double flattered = side < 0 ? c.nearer : side * service.nearer_share(reference);
      return c.cycles >
             (1 + (side * (margin + c.chance + flattered))) * tolerance * *reference_cost;
    });
  };
  const auto beyond = first_above(0);
  const Runs needed = filter(sweep, [&](const Run& run) {
    return beyond == costs.end() || run.experiment.spread < beyond->spread;
  });
  if (!needed.lost.empty()) return disturbed(estimate, needed.lost);
  if (beyond == costs.begin())
    return undetermined(estimate, "even the narrowest spread tried costs too much");

  const double value = std::prev(beyond)->spread;
  const auto perhaps_beyond = first_above(-1);
  const double low = perhaps_beyond == costs.begin() ? 1 : std::prev(perhaps_beyond)->spread;
  const auto surely_beyond = first_above(1);
  if (surely_beyond == costs.end())
    return at_least(estimate, low, low, {},
                    "the cost never clearly exceeds the tolerance, up to the widest spread tried");
  const double high = surely_beyond->spread - 1;
  if (beyond->spread > widest_spread_step * value)
    return at_least(estimate, low, low, high,
                    "no spread between " + in_tenths(value) + " and " + in_tenths(beyond->spread) +
                        " was tried");
  if (high > widest_interval * low)
    return at_least(estimate, low, low, high,
                    "the cost is near the limit over too many spreads to place the edge");
  return found(estimate, value, {low, high});
}

}  // namespace

Runs spread_runs(const IndexedRecording& recording, const Subject& subject) {
  Runs runs = select(recording, subject, Sweep::spread);
  const Runs misaligned = select(recording, subject, Sweep::offset);
  append(runs.quiet, misaligned.quiet);
  append(runs.lost, misaligned.lost);
  return runs;
}

Estimates windows_among(const IndexedRecording& recording, const Subject& subject,
                        const Runs& at_level, double tolerance, Chance chance) {
  if (at_level.empty()) return {};
  const Service service{recording, subject, at_level};
  Estimates estimates;
  for (const auto& [warps, at_occupancy] :
       group_by(at_level, [](const Run& run) { return run.experiment.warps; })) {
    const auto [level, footprint_bytes, carveout_bytes] = placement_of(*at_occupancy.any().run);
    const Runs reference = filter(at_occupancy, is_contiguous);
    for (const auto& [start, sweep] : group_by(at_occupancy, [](const Run& run) {
           return std::pair{run.experiment.workload.offset, run.experiment.axis};
         })) {
      const auto [offset, axis] = start;
      // A contiguous warp on its own is only there as the yardstick.
      if (filter(sweep, [](const Run& run) { return !is_contiguous(run); }).empty()) continue;
      Estimate estimate =
          new_estimate(offset == 0 ? quantity::locality_window : quantity::locality_offset_window,
                       subject, axis, warps, level, footprint_bytes, carveout_bytes);
      if (offset != 0)
        estimate.given.emplace_back(key::offset.name,
                                    setting::offset.value_in(sweep.any().experiment()));
      const std::optional<Estimate> fault = service.fault(estimate, sweep);
      estimates.push_back(
          fault ? *fault : find_window(estimate, reference, sweep, tolerance, chance, service));
    }
  }
  return estimates;
}

namespace {

Estimates estimate_windows(const IndexedRecording& recording, const Subject& subject,
                           const AnalysisOptions& options) {
  const Runs runs = spread_runs(recording, subject);
  // Bank conflicts come and go with the stride, so they make no window.
  if (subject.path == Path::shared) return costs_among(recording, subject, runs);
  Estimates estimates;
  for (const auto& [placement, at_level] : group_by(runs, placement_of))
    append(estimates,
           windows_among(recording, subject, at_level, options.tolerance, Chance::allowed_for));
  return estimates;
}

}  // namespace

Estimator estimator_of(Parts<Probe::spread> /*parts*/) {
  return {{Sweep::spread, Sweep::offset},
          {quantity::locality_window, quantity::locality_offset_window},
          estimate_windows};
}

}  // namespace texprobe::analysis
