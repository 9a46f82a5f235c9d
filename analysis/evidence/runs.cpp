#include "evidence/runs.hpp"

#include <algorithm>

#include "statistics.hpp"

namespace texprobe::analysis {

Runs select(const IndexedRecording& recording, const Subject& subject, Sweep sweep) {
  Runs runs;
  for (const IndexedRecording::Stretch& stretch : recording.stretches) {
    if (stretch.sweep != sweep || stretch.subject != subject) continue;
    for (std::size_t i = stretch.first; i < stretch.end; ++i) {
      const Run& run = recording.runs[i];
      if (is_chase(run.experiment) && !run.experiment.broken_timer)
        (is_quiet(run) ? runs.quiet : runs.lost).push_back({i, &run});
    }
  }
  std::erase_if(runs.lost, [&](const RunRef& attempt) {
    return std::ranges::any_of(
        runs.quiet, [&](const RunRef& ref) { return ref.experiment() == attempt.experiment(); });
  });
  return runs;
}

std::vector<std::size_t> positions_of(const std::vector<RunRef>& runs) {
  std::vector<std::size_t> positions;
  positions.reserve(runs.size());
  for (const RunRef& ref : runs) positions.push_back(ref.index);
  return positions;
}

Histogram pooled(const Runs& runs) {
  Histogram sum;
  for (const RunRef& ref : runs.quiet) {
    for (const Histogram& warp : ref.measurement().histograms) {
      // Most pools have one part, and a copy needs no search.
      if (sum.empty())
        sum = warp;
      else
        add_to(sum, warp);
    }
    for (const std::uint32_t cycles : ref.measurement().samples) ++sum[cycles];
  }
  return sum;
}

double miss_share(const Runs& runs, std::uint32_t threshold_cycles) {
  const Histogram fetches = pooled(runs);
  return static_cast<double>(count_above(fetches, threshold_cycles)) /
         static_cast<double>(std::max<std::uint64_t>(1, total(fetches)));
}

}  // namespace texprobe::analysis
