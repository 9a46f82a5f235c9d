#include <algorithm>
#include <cmath>

#include "analysis/random.hpp"
#include "probes/warp/warp.hpp"

namespace texprobe::warp {

namespace {

/// Repeats of a measurement differ by less than this share. Misses also meet L2's other traffic.
constexpr double repeat_margin(Level level) { return level == Level::l1 ? 0.02 : 0.06; }

/// `e` without what tells its warps from the others of the trace.
Placings whole_trace_of(Placings e) {
  e.first = 0;
  e.listed.clear();
  e.fractions.clear();
  return e;
}

/// The trace of which `e` is a part, before any of its runs has been read.
TimedTrace unmeasured_trace(const Placings& e) {
  TimedTrace trace{whole_trace_of(e), std::vector<Placing>(e.count), {}};
  for (std::uint32_t warp = 0; warp < e.count; ++warp) {
    trace.costs.push_back(
        undetermined(new_estimate(warp_cost, subject_of(e), e.call, e.filter, e.level, warp),
                     "the recording lacks a part of the trace"));
  }
  return trace;
}

/// The cost of the `i`-th of the `count` warps of `runs`.
Estimate cost_in(Estimate estimate, const Runs& runs, std::size_t i, std::size_t count) {
  if (runs.quiet.empty()) return disturbed(estimate, runs.lost);
  cite(estimate, runs);
  const Measurement& m = runs.any().measurement();
  if (!m.unanswered.empty()) return undetermined(estimate, m.unanswered);
  if (m.costs.size() != count)
    return undetermined(estimate, "the recording has not one cost for each warp");
  const auto simulated = m.readings.find(error_reading);
  const double margin = std::max(repeat_margin(runs.any().experiment()->level),
                                 simulated == m.readings.end() ? 0 : simulated->second);
  const double cost = m.costs[i] / 100.0;
  return found(estimate, cost, {rounded(cost / (1 + margin), 2), rounded(cost * (1 + margin), 2)});
}

Estimate mean_of(const Quantity& quantity, const TimedTrace& trace) {
  Estimate mean = new_estimate(quantity, without(trace.costs.front().given, warp_key.name));
  std::uint64_t digest = 0;
  for (const Placing& placing : trace.warps)
    for (const Spot& spot : placing)
      digest = scramble(digest + spot.texel[0] + scramble(spot.texel[1] + scramble(spot.texel[2])));
  mean.workload = {{"trace", static_cast<double>(digest >> 32U)},
                   {"size", trace.experiment.extent}};
  cite_points(mean, trace.costs);
  for (const Estimate& cost : trace.costs)
    if (cost.status != Status::ok) return inherit_failure(mean, cost);
  const auto average = [&](Value Estimate::* part) {
    double sum = 0;
    for (const Estimate& cost : trace.costs) sum += number_in(cost.*part);
    return rounded(sum / static_cast<double>(trace.costs.size()), 2);
  };
  return found(mean, average(&Estimate::value),
               {average(&Estimate::low), average(&Estimate::high)});
}

/// The mean cost of `changed`, if it saves enough against `given`.
std::optional<Estimate> saving_of(const TimedTrace& changed, const Estimate& given) {
  const Placings& e = changed.experiment;
  Estimate mean = mean_of(e.padding == 0 ? warp_reordered_cost : warp_padded_cost, changed);
  if (mean.given != given.given || mean.status != Status::ok || given.status != Status::ok)
    return std::nullopt;
  const double saving = 1 - (number_in(mean.value) / number_in(given.value));
  if (saving < notable_saving) return std::nullopt;
  mean.details = {{"saving", rounded(saving, 3)}};
  if (e.padding != 0) {
    mean.details.emplace_back("pitch_texels", 1.0 * e.extent[0]);
  } else if (e.sorting != Sorting::none) {
    mean.details.emplace_back("sorting", name_of(e.sorting));
  } else {
    mean.details.emplace_back(
        "lanes",
        joined(
            sources_of(e.bit_order), [](std::uint32_t lane) { return std::to_string(lane); }, " "));
    mean.details.emplace_back("formula", formula_of(e.bit_order));
    if (const auto width = morton_width(e.bit_order))
      mean.details.emplace_back("morton_tile", Coord{*width, warp_lanes / *width, 1});
  }
  return mean;
}

}  // namespace

Prediction prediction_for(const FoundRule& found, const Placings& e, const Placing& warp) {
  const WarpRule& rule = found.hits->rule;
  const Placing placing = as_read_by(warp, e.path, e.extent);
  const bool hits = e.level == Level::l1;
  const Demand demand =
      hits ? Demand{hit_cost(rule, placing)} : demand_of(rule, found.misses->sector, placing);
  MissCosts costs = hits ? MissCosts{} : found.misses->costs;
  costs.floor = std::max(costs.floor, rule.floor);
  const auto limits = limits_of(costs, demand);
  const auto largest = static_cast<std::size_t>(std::ranges::max_element(limits) - limits.begin());
  return {limits[largest], static_cast<Limit>(largest), demand};
}

std::vector<TimedTrace> timed_traces(const IndexedRecording& recording, const FoundRules& rules) {
  std::vector<TimedTrace> traces;
  for (const auto& [e, runs] : launches_in<Placings>(recording, traced_sweep)) {
    if (!is_trace(e)) continue;
    if (traces.empty() || traces.back().experiment != whole_trace_of(e) ||
        !traces.back().costs[e.first].evidence.empty())
      traces.push_back(unmeasured_trace(e));
    TimedTrace& trace = traces.back();
    const auto known = rules.find(way_of(e));
    const std::optional<Estimate> fault = fault_of_level(recording, subject_of(e), e.level);
    const std::vector<Placing> warps = traced_warps(e);
    for (std::size_t i = 0; i < warps.size(); ++i) {
      trace.warps[e.first + i] = warps[i];
      Estimate& cost = trace.costs[e.first + i];
      cost = cost_in(new_estimate(warp_cost, cost.given), runs, i, warps.size());
      if (fault && cost.status == Status::ok) cost = inherit_failure(cost, *fault);
      if (cost.status != Status::ok || known == rules.end() || !known->second.holds(e.level))
        continue;
      const Prediction predicted = prediction_for(known->second, e, warps[i]);
      cost.details = {{"rule_cycles", rounded(predicted.cycles, 2)},
                      {"limit", name_of(predicted.limit)}};
    }
  }
  return traces;
}

Estimates trace_estimates(const IndexedRecording& recording, const FoundRules& rules) {
  Estimates estimates;
  Estimate given;
  for (TimedTrace& trace : timed_traces(recording, rules)) {
    if (trace.is_as_given()) {
      given = mean_of(warp_mean_cost, trace);
      for (Estimate& cost : trace.costs) cost.workload = given.workload;
      append(estimates, trace.costs);
      estimates.push_back(given);
    } else if (const auto cheaper = saving_of(trace, given)) {
      estimates.push_back(*cheaper);
    }
  }
  return estimates;
}

}  // namespace texprobe::warp
