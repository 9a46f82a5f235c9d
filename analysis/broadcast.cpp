#include "timing.hpp"
#include "verdicts.hpp"

namespace texprobe::analysis {

Estimates estimate_table_costs(const Recording& recording) {
  Estimates costs;
  for (const Runs& runs : timed_experiments(recording, Sweep::broadcast)) {
    const Experiment& e = runs.any().experiment();
    costs.push_back(
        with_figure(about("table.cost", runs, "cycles",
                          {{"spread", number(e.spread)}, {"stride", number(e.stride[0])}}),
                    runs, cycles_per_warp(recording.source.sm_count)));
  }
  return costs;
}

}  // namespace texprobe::analysis
