#include "timing.hpp"
#include "verdicts.hpp"

namespace texprobe::analysis {

Estimates estimate_handles(const Recording& recording) {
  Estimates costs;
  for (const Runs& runs : timed_experiments(recording, Sweep::handles)) {
    const Workload& w = runs.any().experiment().workload;
    costs.push_back(
        with_figure(about("handles.cost", runs, "cycles",
                          {{"binding", name_of(w.binding)}, {"objects", number(w.objects)}}),
                    runs, cycles_per_warp(recording.source.sm_count)));
  }
  return costs;
}

}  // namespace texprobe::analysis
