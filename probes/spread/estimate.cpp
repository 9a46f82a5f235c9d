#include <algorithm>
#include <cmath>
#include <ranges>

#include "analysis/window.hpp"
#include "probes/spread/spread.hpp"

namespace texprobe::spread {
namespace {

/// At this spread each lane has a line to itself, if the texels have 4 bytes.
constexpr std::uint32_t clearly_wide_spread = 1024;

/// Of the rise from the least cost to the greatest, a narrow warp has at most the first share, and
/// a wide one at least the second. The last third comes from spreads that no kernel has.
constexpr double most_narrow_rise = 0.1;
constexpr double least_wide_rise = 2.0 / 3;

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
       group_by(sweep, [](const Run& run) { return run.chase().spread; })) {
    if (const auto cost = cost_of(runs))
      costs.push_back({static_cast<double>(spread), *cost,
                       std::hypot(chance_in(runs), reference_chance), service.nearer_share(runs)});
  }
  const CostLimit limit{tolerance, *reference_cost, cost_margin(sweep.any().chase().level),
                        service.nearer_share(reference)};
  const auto beyond = first_above(costs, limit, 0);
  const Runs needed = filter(sweep, [&](const Run& run) {
    return beyond == costs.end() || run.chase().spread < beyond->spread;
  });
  if (!needed.lost.empty()) return disturbed(estimate, needed.lost);
  return window_among(estimate, costs, limit);
}

}  // namespace

Runs spread_runs(const IndexedRecording& recording, const Subject& subject) {
  Runs runs = select(recording, subject, spread_sweep);
  const Runs misaligned = select(recording, subject, offset_sweep);
  append(runs.quiet, misaligned.quiet);
  append(runs.lost, misaligned.lost);
  return runs;
}

Estimates windows_among(const IndexedRecording& recording, const Subject& subject,
                        const Runs& at_level, Chance chance) {
  if (at_level.empty()) return {};
  const Service service{recording, subject, at_level};
  Estimates estimates;
  for (const auto& [warps, at_occupancy] :
       group_by(at_level, [](const Run& run) { return run.chase().warps; })) {
    const auto [level, footprint_bytes, carveout_bytes] = placement_of(*at_occupancy.any().run);
    const Runs reference = filter(at_occupancy, is_contiguous);
    for (const auto& [start, sweep] : group_by(at_occupancy, [](const Run& run) {
           return std::pair{run.chase().offset, run.chase().axis};
         })) {
      const auto [offset, axis] = start;
      // A contiguous warp on its own is only there as the yardstick.
      if (filter(sweep, [](const Run& run) { return !is_contiguous(run); }).empty()) continue;
      Estimate estimate =
          new_estimate(offset == 0 ? locality_window : locality_offset_window, subject, axis, warps,
                       level, footprint_bytes, carveout_bytes);
      if (offset != 0)
        estimate.given.emplace_back(key::offset.name,
                                    sweep.any().experiment().value_of(key::offset.name));
      const std::optional<Estimate> fault = service.fault(estimate, sweep);
      estimates.push_back(fault ? *fault
                                : find_window(estimate, reference, sweep,
                                              recording.options.tolerance, chance, service));
    }
  }
  return estimates;
}

std::map<std::uint32_t, RunRef> runs_along(const Recording& recording, const Estimate& window) {
  std::map<std::uint32_t, RunRef> runs;
  for (const std::size_t i : window.evidence) {
    const Run& run = recording.runs[i];
    const Chase& e = run.chase();
    if (e.axis == key::axis.of(window) && (e.offset != 0) == key::offset.is_in(window) &&
        is_quiet(run) && cost_of(run.measurement))
      runs.try_emplace(e.spread, RunRef{i, &run});
  }
  return runs;
}

double cost_in(const RunRef& ref) { return cost_of(ref.measurement()).value_or(0); }

double cost_limit_of(const Estimate& window) {
  return number_in(label(window.details, "tolerance")) *
         number_in(label(window.details, "contiguous_cost_cycles"));
}

std::vector<RunRef> narrow_and_wide(const Recording& recording, const Estimate& window) {
  const std::map<std::uint32_t, RunRef> runs = runs_along(recording, window);
  if (window.high == Value{} || runs.empty()) return {};
  const auto [least, most] =
      std::ranges::minmax(runs | std::views::values | std::views::transform(cost_in));
  const double cheap = std::min(std::lerp(least, most, most_narrow_rise), cost_limit_of(window));
  const double costly = std::max(std::lerp(least, most, least_wide_rise), cost_limit_of(window));
  const RunRef* narrow = nullptr;
  const RunRef* wide = nullptr;
  for (const auto& [spread, ref] : runs) {
    if (cost_in(ref) <= cheap) {
      if (narrow == nullptr || (spread <= warp_lanes && wide == nullptr)) narrow = &ref;
    } else if (narrow != nullptr && cost_in(ref) >= costly) {
      wide = &ref;
      if (spread >= clearly_wide_spread) break;
    }
  }
  if (wide == nullptr) return {};
  return {*narrow, *wide};
}

namespace {

Estimates estimate_windows(const IndexedRecording& recording, const Subject& subject) {
  const Runs runs = spread_runs(recording, subject);
  // Bank conflicts come and go with the stride, so they make no window.
  if (is_uncached(subject.path)) return costs_among(recording, subject, runs);
  Estimates estimates;
  for (const auto& [placement, at_level] : group_by(runs, placement_of))
    append(estimates, windows_among(recording, subject, at_level, Chance::allowed_for));
  return estimates;
}

}  // namespace

Estimator estimator() {
  return {
      {spread_sweep, offset_sweep}, {locality_window, locality_offset_window}, estimate_windows};
}

}  // namespace texprobe::spread
