#include "timing.hpp"
#include "verdicts.hpp"

namespace texprobe::analysis {

Estimates estimate_bandwidths(const Recording& recording) {
  Estimates rates;
  for (const Runs& runs : timed_experiments(recording, Sweep::bandwidth)) {
    const Experiment& e = runs.any().experiment();
    const Workload& w = e.workload;
    Estimate rate = about("bandwidth." + (e.rival ? "mixed" : name_of(w.kernel)), runs, "GB/s",
                          {{"level", name_of(e.level)},
                           {"lanes", number(w.lanes)},
                           {"stride", number(e.stride[0])},
                           {"offset", number(w.offset)}});
    rate.details = {{"footprint_bytes", number(e.footprint_bytes)}};
    rates.push_back(with_figure(rate, runs, gb_per_s));
  }

  Estimates estimates = rates;
  for (const Estimate& rate : rates) {
    // A linear texture reads the same memory in the same order as the global load does.
    if (label(rate.given, "path") != Value{"tex1d"}) continue;
    const auto global = counterpart(rates, rate, "bandwidth.read", {{"path", "global"}});
    const auto texture = counterpart(rates, rate, "bandwidth.read", {});
    if (!global || !texture) continue;
    if (rate.name == "bandwidth.read")
      estimates.push_back(ratio("bandwidth.texture_gain", rate, *global));
    if (rate.name != "bandwidth.mixed") continue;
    const bool texture_decides = texture->status != Status::ok ||
                                 (global->status == Status::ok && texture->value > global->value);
    estimates.push_back(ratio("bandwidth.mixed_gain", rate, texture_decides ? *texture : *global));
  }
  return estimates;
}

}  // namespace texprobe::analysis
