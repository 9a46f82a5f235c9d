#include "timing.hpp"
#include "verdicts.hpp"

namespace texprobe::analysis {

Estimates estimate_fetch_rates(const Recording& recording) {
  const Figure cycles = cycles_per_warp(recording.source.sm_count);
  Estimates rates;
  for (const Runs& runs : timed_experiments(recording, Sweep::rate)) {
    const Workload& w = runs.any().experiment().workload;
    rates.push_back(
        with_figure(about("fetch.rate", runs, "fetches/cycle",
                          {{"filter", name_of(w.filter)},
                           {"call", w.level_zero ? "lod0" : "plain"},
                           {"reads", number(w.reads)}}),
                    runs, [&](const Run& run, double ns) { return warp_lanes / cycles(run, ns); }));
  }
  Estimates estimates = rates;
  for (const Estimate& padded : rates) {
    if (!matches(padded, "fetch.rate", {{"texel_bytes", 16.0}})) continue;
    if (const auto three =
            counterpart(rates, padded, "fetch.rate", {{"texel_bytes", 4.0}, {"reads", 3.0}})) {
      estimates.push_back(ratio("fetch.padding_gain", padded, *three, 3));
    }
  }
  return estimates;
}

}  // namespace texprobe::analysis
