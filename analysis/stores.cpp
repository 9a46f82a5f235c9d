#include "timing.hpp"
#include "verdicts.hpp"

namespace texprobe::analysis {

Estimates estimate_stores(const Recording& recording) {
  Estimates rates;
  for (const Runs& runs : timed_experiments(recording, Sweep::store)) {
    const Experiment& e = runs.any().experiment();
    Estimate rate = about("store.bandwidth", runs, "GB/s",
                          {{"level", name_of(e.level)}, {"order", name_of(e.workload.order)}});
    rate.details = {{"footprint_bytes", number(e.footprint_bytes)}};
    rates.push_back(with_figure(rate, runs, gb_per_s));
  }
  Estimates estimates = rates;
  for (const Estimate& rate : rates) {
    if (label(rate.given, "path") != Value{"surface"}) continue;
    if (const auto global = counterpart(rates, rate, rate.name, {{"path", "global"}}))
      estimates.push_back(ratio("store.surface_gain", rate, *global));
  }
  return estimates;
}

}  // namespace texprobe::analysis
