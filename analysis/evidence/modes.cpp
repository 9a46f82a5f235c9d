#include "evidence/verdicts.hpp"

namespace texprobe::analysis {
namespace {

/// A mode is taken to span these quantiles, so a tenth of it may be strays on either side.
constexpr double mode_edge = 0.1;

/// The next level out is slower by far more than this on every known GPU, and bank conflicts and
/// queueing within one level stay under it.
constexpr double least_slowdown = 1.1;

StrayShare strays_among(const Histogram& hits, std::uint32_t threshold_cycles) {
  const std::uint64_t slow = count_above(hits, threshold_cycles);
  if (slow == 0) return {};
  return {static_cast<double>(slow) / static_cast<double>(total(hits)),
          share_interval(slow, total(hits))};
}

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

std::optional<std::uint32_t> split_between(const Histogram& fast, const Histogram& slow) {
  if (fast.empty() || slow.empty()) return std::nullopt;
  const double fast_from = quantile(fast, mode_edge);
  const double fast_to = quantile(fast, 1 - mode_edge);
  const double slow_from = quantile(slow, mode_edge);
  // A gap as wide as the fast mode leaves the midpoint 2.5 deviations from a normal mode's centre.
  if (slow_from - fast_to <= fast_to - fast_from || slow_from < least_slowdown * fast_to)
    return std::nullopt;
  return static_cast<std::uint32_t>((fast_to + slow_from) / 2);
}

Runs latency_runs(const IndexedRecording& recording, const Subject& subject, Level level) {
  return filter(select(recording, subject, Sweep::latency),
                [&](const Run& run) { return run.experiment.level == level; });
}

Split split_after(const IndexedRecording& recording, const Subject& subject, Level level) {
  return level == Level::l1 ? recording.once<work_out_split<Level::l1>>(subject)
                            : recording.once<work_out_split<Level::l2>>(subject);
}

}  // namespace texprobe::analysis
