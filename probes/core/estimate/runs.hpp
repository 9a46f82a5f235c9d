#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <type_traits>
#include <vector>

#include "analysis/modes.hpp"
#include "probes/core/estimate/indexed_recording.hpp"

/// Choosing the undisturbed runs of a recording, and telling their hits from their misses.
namespace texprobe {

/// L2 and DRAM have clocks of their own, so their latencies in SM cycles move with the SM's rate,
/// as rates in GB/s do. Below this share, that is within their intervals.
inline constexpr double steady_clock = 0.03;

enum class Disturbance : std::uint8_t {
  none,
  /// The GPU turned to other work, which wipes the caches.
  interrupted,
  /// The warps asked for were not on one SM together.
  apart,
  /// The SM's clock changed its rate, which moves every figure but those of L1.
  unsteady,
  /// A chase did not run, and its measurement says why.
  skipped
};

/// The times of a whole-GPU kernel's launches, without those that waited for another process.
std::vector<double> clean_launches(const Run& run);

Disturbance disturbance_of(const Run& run);

inline bool is_quiet(const Run& run) { return disturbance_of(run) == Disturbance::none; }

/// A run and its position. It points into the recording, which must not grow meanwhile.
struct RunRef {
  std::size_t index = 0;
  const Run* run = nullptr;

  [[nodiscard]] const Experiment& experiment() const { return run->experiment; }
  [[nodiscard]] const Chase& chase() const { return run->chase(); }
  [[nodiscard]] const Measurement& measurement() const { return run->measurement; }
};

struct Runs {
  std::vector<RunRef> quiet;
  /// The attempts at experiments that never once ran undisturbed.
  std::vector<RunRef> lost;

  [[nodiscard]] bool empty() const { return quiet.empty() && lost.empty(); }
  /// Any one of them. There must be one.
  [[nodiscard]] const RunRef& any() const { return quiet.empty() ? lost.front() : quiet.front(); }
};

Runs select(const IndexedRecording& recording, const Subject& subject, Sweep sweep);

/// Splits `runs` by the value that `key` gives for each Run.
template <class KeyOf>
auto group_by(const Runs& runs, KeyOf key) {
  std::map<std::invoke_result_t<KeyOf, const Run&>, Runs> groups;
  for (const RunRef& ref : runs.quiet) groups[key(*ref.run)].quiet.push_back(ref);
  for (const RunRef& ref : runs.lost) groups[key(*ref.run)].lost.push_back(ref);
  return groups;
}

/// The runs for which `wanted`, given a Run, is true.
template <class Predicate>
Runs filter(const Runs& runs, Predicate wanted) {
  return group_by(runs, wanted)[true];
}

std::vector<std::size_t> positions_of(const std::vector<RunRef>& runs);

/// Adds the quiet `runs` to the evidence of `estimate`.
void cite(Estimate& estimate, const Runs& runs);

/// For an estimate that needs the runs that are `lost`.
Estimate disturbed(Estimate estimate, const std::vector<RunRef>& lost);

/// The median cost of the quiet `runs`, if they counted a window.
std::optional<double> cost_of(const Runs& runs);

/// All the timed fetches of the quiet runs.
Histogram pooled(const Runs& runs);

/// The share of `runs`' timed fetches that took longer than `threshold_cycles`.
double miss_share(const Runs& runs, std::uint32_t threshold_cycles);

/// Where one level's latencies end and the next one's begin.
struct Split {
  /// A timed fetch that took longer was served from beyond the level.
  std::optional<std::uint32_t> cycles;
  /// If there is no such time, this says why, to be passed to `inherit_failure`.
  Estimate failure;
  /// Only after L1.
  StrayShare strays{};
};

/// The latency runs of `subject` whose data lay in `level`.
Runs latency_runs(const IndexedRecording& recording, const Subject& subject, Level level);

/// Splits the latency runs at `level`, which is `l1` or `l2`, from those one level further out.
Split split_after(const IndexedRecording& recording, const Subject& subject,
                  Level level = Level::l1);

}  // namespace texprobe
