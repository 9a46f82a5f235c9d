#include "probes/sharing/sharing.hpp"

namespace texprobe::sharing {
namespace {

/// The rival is to blame for misses only if no more than this share occur without it.
constexpr double most_control_misses = 0.05;

Estimates estimate_sharing(const IndexedRecording& recording, const Subject& subject) {
  const auto by_rival = group_by(select(recording, subject, sharing_sweep),
                                 [](const Run& run) { return run.chase().rival; });
  if (by_rival.empty()) return {};
  const Split split = split_after(recording, subject);
  Estimates estimates;
  for (const auto& [rival, runs] : by_rival) {
    if (!rival) continue;
    Estimate estimate = new_estimate(l1_evicted, subject, *rival);
    cite(estimate, runs);
    auto by_activity = group_by(runs, [](const Run& run) { return run.chase().rival_bytes != 0; });
    const Histogram contested = pooled(by_activity[true]);
    if (!split.cycles) {
      estimates.push_back(inherit_failure(estimate, split.failure));
    } else if (!runs.lost.empty()) {
      estimates.push_back(disturbed(estimate, runs.lost));
    } else if (contested.empty() || by_activity[false].empty() ||
               miss_share(by_activity[false], *split.cycles) > most_control_misses) {
      estimates.push_back(undetermined(
          estimate, "the data were not shown to stay resident while the rival is idle"));
    } else {
      estimates.push_back(
          with_share(estimate, count_above(contested, *split.cycles), total(contested)));
    }
  }
  return estimates;
}

}  // namespace

Estimator estimator() {
  return {{sharing_sweep}, {l1_evicted}, estimate_sharing, nullptr, {quantity::l1_line}};
}

}  // namespace texprobe::sharing
