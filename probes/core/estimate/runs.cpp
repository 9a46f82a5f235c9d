#include "probes/core/estimate/runs.hpp"

#include <algorithm>

#include "analysis/statistics.hpp"

namespace texprobe {

Runs select(const IndexedRecording& recording, const Subject& subject, Sweep sweep) {
  Runs runs;
  for (const IndexedRecording::Stretch& stretch : recording.stretches) {
    if (stretch.sweep != sweep || stretch.subject != subject) continue;
    for (std::size_t i = stretch.first; i < stretch.end; ++i) {
      const Run& run = recording.runs[i];
      if (is_chase(run.experiment) && !run.chase().broken_timer)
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

void cite(Estimate& estimate, const Runs& runs) { cite(estimate, positions_of(runs.quiet)); }

Estimate disturbed(Estimate estimate, const std::vector<RunRef>& lost) {
  cite(estimate, positions_of(lost));
  const Disturbance disturbance = disturbance_of(*lost.front().run);
  if (const Measurement& m = lost.front().measurement(); disturbance == Disturbance::skipped)
    return m.failed_check ? spoilt_by(estimate, m.unanswered)
                          : undetermined(estimate, m.unanswered);
  const char* reason =
      "other work on the GPU interrupted every attempt at an experiment of its sweep";
  if (disturbance == Disturbance::apart)
    reason = "the warps of an experiment that it needs never ran together on one SM";
  if (disturbance == Disturbance::unsteady)
    reason = "the SM's clock changed its rate during every attempt at an experiment that it needs";
  return disturbed(std::move(estimate), reason);
}

std::optional<double> cost_of(const Runs& runs) {
  std::vector<double> costs;
  for (const RunRef& ref : runs.quiet)
    if (const auto cost = cost_of(ref.measurement())) costs.push_back(*cost);
  if (costs.empty()) return std::nullopt;
  return median(costs);
}

Histogram pooled(const Runs& runs) {
  Histogram sum;
  for (const RunRef& ref : runs.quiet) {
    for (const Histogram& warp : ref.measurement().histograms) add_to(sum, warp);
    for (const std::uint32_t cycles : ref.measurement().samples) ++sum[cycles];
  }
  return sum;
}

double miss_share(const Runs& runs, std::uint32_t threshold_cycles) {
  const Histogram fetches = pooled(runs);
  return static_cast<double>(count_above(fetches, threshold_cycles)) /
         static_cast<double>(std::max<std::uint64_t>(1, total(fetches)));
}

}  // namespace texprobe
