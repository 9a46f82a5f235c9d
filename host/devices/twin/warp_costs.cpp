#include <algorithm>

#include "host/devices/twin/warp_costs.hpp"
#include "probes/spread/spread.hpp"

namespace texprobe::twin {

WarpCosts::WarpCosts(const IndexedRecording& recording) : rules_{warp::found_rules(recording)} {
  for (const Run& run : recording.runs) {
    if (run.sweep != spread::spread_sweep || !is_chase(run.experiment)) continue;
    const Chase& e = run.chase();
    const std::optional<double> cost = cost_of(run.measurement);
    if (e.level != Level::l1 || e.axis != Axis::x || !cost || !is_quiet(run)) continue;
    Pace& pace = paces_[subject_of(e)][e.spread];
    if (e.warps == 1) pace.alone = *cost;
    if (e.warps >= recording.source.max_warps / 2)
      pace.crowded = pace.crowded == 0 ? *cost : std::min(pace.crowded, *cost);
  }
}

model::WarpHardware WarpCosts::of(const warp::Way& way) const {
  model::WarpHardware h;
  const auto known = rules_.find(way);
  const std::string lack = "the twin's recording has no rule for this warp's cost";
  if (known == rules_.end()) {
    h.lacks.fill(lack + "; `probe warp` finds it on the GPU");
    return h;
  }
  const warp::FoundRule& found = known->second;
  for (const Level level : {Level::l1, Level::l2}) {
    if (!found.holds(level))
      h.lacks.at(static_cast<std::size_t>(level)) =
          lack + " from " + level_text(level) + (found.failure ? ": " + found.failure->reason : "");
  }
  if (!found.holds()) return h;
  h.rule = found.hits->rule;
  h.errors[0] = rounded(found.hits->score.wide_error, 3);
  h.known_extent = found.extent;
  if (!found.holds(Level::l2)) return h;
  h.misses = found.misses->costs;
  h.sector = found.misses->sector;
  h.errors[1] = rounded(found.misses->score.wide_error, 3);
  return h;
}

model::WarpHardware WarpCosts::of_chains(const Subject& subject, double hit_cycles) const {
  model::WarpHardware h = of({subject});
  const auto known =
      paces_.find(paces_.contains(subject) ? subject : Subject{subject.path, link_bytes});
  std::vector<Pace> paces;
  if (known != paces_.end())
    for (const auto& [spread, pace] : known->second)
      if (pace.alone > 0 && pace.crowded > 0) paces.push_back(pace);
  if (paces.empty()) {
    h.assumed = "that following a chain takes no time";
    return h;
  }
  const auto [cheapest, dearest] = std::ranges::minmax(paces, {}, &Pace::crowded);
  h.chain_floor = cheapest.crowded;
  if (dearest.crowded > cheapest.crowded + 1)
    h.wait_per_cycle = (dearest.alone - cheapest.alone) / (dearest.crowded - cheapest.crowded);
  h.wait_cycles = cheapest.alone - hit_cycles - (h.wait_per_cycle * (h.rule.floor - 1));
  return h;
}

}  // namespace texprobe::twin
