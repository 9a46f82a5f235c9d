#include <tuple>

#include "cost.hpp"
#include "estimators.hpp"
#include "latency.hpp"
#include "level.hpp"
#include "verdicts.hpp"

namespace texprobe::analysis {
namespace {

Estimate with_cost(const Estimate& estimate, const Runs& runs) {
  if (runs.quiet.empty()) return disturbed(estimate, runs.lost);
  const std::optional<double> cycles = cost_of(runs);
  if (!cycles) return undetermined(estimate, "no fetch ended inside the window");
  const double doubt = cost_doubt(runs.any().experiment().level);
  return found(estimate, rounded(*cycles, 2),
               {rounded(*cycles * (1 - doubt), 2), rounded(*cycles * (1 + doubt), 2)});
}

}  // namespace

Estimates estimate_occupancy(const Recording& recording, const Subject& subject, Sweep sweep) {
  Estimates estimates;
  for (const auto& [placement, at_level] :
       group_by(select(recording, subject, sweep), placement_of)) {
    const auto& [level, footprint_bytes, carveout_bytes] = placement;
    const auto points = group_by(at_level, [](const Run& run) {
      return std::tuple{run.experiment.axis, run.experiment.spread, run.experiment.warps};
    });
    for (const auto& [key, runs] : points) {
      const auto& [axis, spread, warps] = key;
      Estimate cost = about("fetch.cost", subject, "cycles",
                            {{"axis", name_of(axis)},
                             {"spread", number(spread)},
                             {"warps", number(warps)},
                             {"level", name_of(level)},
                             {"footprint_bytes", number(footprint_bytes)},
                             {"carveout_bytes", number(carveout_bytes)}});
      cite(cost, runs);
      Estimate latency = cost;
      latency.name = "fetch.latency";
      cost = level_fault(cost, recording, subject, at_level).value_or(with_cost(cost, runs));
      estimates.push_back(cost);
      estimates.push_back(
          cost.status == Status::ok
              ? with_latency(latency, pooled(runs), runs.any().measurement().timer_cycles)
              : lacking(latency, cost));
    }
  }
  return estimates;
}

}  // namespace texprobe::analysis
