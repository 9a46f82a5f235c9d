#include <algorithm>
#include <map>

#include "probes/handles/handles.hpp"

namespace texprobe::handles {
namespace {

/// A cost that grows by this factor while the objects at most double is a cliff. A cache of data
/// that overflows, as in a 3D texture that holds the same images, adds up to a quarter.
constexpr double cliff_factor = 1.3;

/// Past a cliff the cost has settled once doubling the objects adds less than this.
constexpr double settled_factor = 1.15;

double objects_in(const Estimate& cost) { return objects_key.of(cost); }

/// The cliffs among the `costs` of one path and binding, which are in order of their objects.
Estimates cliffs_in(const Estimates& costs) {
  Estimate blank = renamed(costs.front(), handles_cliff);
  blank.given.back() = cliff_key(1);
  for (const Estimate& cost : costs) cite(blank, cost.evidence);
  for (const Estimate& cost : costs)
    if (cost.status != Status::ok) return {inherit_failure(blank, cost)};
  const auto first_from = [&](double objects) {
    return std::ranges::lower_bound(costs, objects, {}, objects_in);
  };
  const auto settles = [&](const Estimate& cost) {
    const auto doubled = first_from(2 * objects_in(cost));
    return doubled == costs.end() ||
           number_in(doubled->value) < settled_factor * number_in(cost.value);
  };
  Estimates cliffs;
  auto level = costs.begin();
  for (auto cost = level + 1; cost < costs.end(); ++cost) {
    const auto before = std::clamp(first_from(objects_in(*cost) / 2), level, cost - 1);
    if (number_in(cost->low) < cliff_factor * number_in(before->high)) continue;
    level = std::find_if(cost, costs.end(), settles);
    // The rise may have begun, unseen, anywhere after the last count that still cost the same.
    auto flat = cost - 1;
    while (flat > before && flat->low > before->high) --flat;
    Estimate cliff =
        found(blank, objects_in(*(cost - 1)), {objects_in(*flat), objects_in(*cost) - 1});
    cliff.given.back() = cliff_key(static_cast<std::uint32_t>(cliffs.size()) + 1);
    cliff.details = {{"before_cycles", before->value}, {"after_cycles", level->value}};
    cliffs.push_back(cliff);
    cost = level;
  }
  if (!cliffs.empty()) return cliffs;
  const double most = objects_in(costs.back());
  return {
      at_least(blank, most, most, {}, "the cost has no cliff among the counts of objects tried")};
}

Estimates estimate_handles(const IndexedRecording& recording) {
  std::vector experiments = launches_in<Handles>(recording, handles_sweep);
  std::ranges::stable_sort(experiments, {}, [](const Launches<Handles>& l) {
    return std::pair{l.experiment.path, l.experiment.objects};
  });
  Estimates costs;
  std::map<std::pair<Path, Binding>, Estimates> series;
  for (const auto& [e, runs] : experiments) {
    costs.push_back(from_launches(new_estimate(handles_cost, subject_of(e), e.binding, e.objects),
                                  runs, cycles_per_warp(recording.source.sm_count),
                                  e.binding == Binding::lane ? contended_margin : steady_margin));
    series[{e.path, e.binding}].push_back(costs.back());
  }
  Estimates estimates = costs;
  for (const auto& [of, of_series] : series) {
    if (of.second != Binding::lane) {
      if (of_series.size() > 1) append(estimates, cliffs_in(of_series));
      continue;
    }
    // Up to a warp's worth, each further object is a further handle within each warp.
    const Binding uniform = axes_of(of.first) == 3 ? Binding::parameter : Binding::pointer;
    for (const Estimate& cost : of_series) {
      const auto same = counterpart(costs, cost, cost.name, {binding_key(uniform)});
      if (same && objects_in(cost) <= warp_lanes)
        estimates.push_back(ratio(handles_lane_slowdown, cost, *same));
    }
  }
  return estimates;
}

}  // namespace

Estimator estimator() {
  return {{handles_sweep},
          {handles_cost, handles_cliff, handles_lane_slowdown},
          nullptr,
          estimate_handles};
}

}  // namespace texprobe::handles
