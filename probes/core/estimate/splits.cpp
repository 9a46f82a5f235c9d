#include "analysis/verdicts.hpp"

namespace texprobe {
namespace {

template <Level level>
Split work_out_split(const IndexedRecording& recording, const Subject& subject) {
  const Level next = level == Level::l1 ? Level::l2 : Level::dram;
  const Runs fast = latency_runs(recording, subject, level);
  const Runs slow = latency_runs(recording, subject, next);
  Split split{.cycles = split_between(pooled(fast), pooled(slow)), .failure = {}};
  if (split.cycles) {
    split.strays = level == Level::l1 ? strays_among(pooled(fast), *split.cycles) : StrayShare{};
    return split;
  }
  cite(split.failure, fast);
  cite(split.failure, slow);
  for (const Runs* runs : {&fast, &slow}) {
    if (!runs->quiet.empty()) continue;
    split.failure = runs->lost.empty()
                        ? undetermined(split.failure, "the recording lacks the reference latencies")
                        : disturbed(split.failure, runs->lost);
    return split;
  }
  split.failure = undetermined(
      split.failure,
      "fetches from " + name_of(level) + " and from " + name_of(next) +
          " cannot be told apart: they take about " + in_tenths(quantile(pooled(fast), 0.5)) +
          " and " + in_tenths(quantile(pooled(slow), 0.5)) + " cycles, and overlap" +
          (level == Level::l1 && !is_texture(subject.path) ? ", as when a path bypasses l1; try ldg"
                                                           : ""));
  return split;
}

}  // namespace

Runs latency_runs(const IndexedRecording& recording, const Subject& subject, Level level) {
  return filter(select(recording, subject, latency_sweep),
                [&](const Run& run) { return run.experiment->level == level; });
}

Split split_after(const IndexedRecording& recording, const Subject& subject, Level level) {
  return level == Level::l1 ? recording.once<work_out_split<Level::l1>>(subject)
                            : recording.once<work_out_split<Level::l2>>(subject);
}

}  // namespace texprobe
