#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/histogram.hpp"

namespace texprobe {

/// What a Device observed while it ran one Experiment.
struct Measurement {
  /// One for each warp, or one in all if the experiment pools them; none if it keeps samples.
  std::vector<Histogram> histograms;
  /// The cycles of each timed fetch in order, if the experiment keeps them.
  std::vector<std::uint32_t> samples;

  /// The untimed fetches that all warps completed within `window_cycles` of the SM's clock.
  double window_fetches = 0;
  std::uint32_t window_cycles = 0;

  /// What the clock reads add to a timed fetch.
  double timer_cycles = 0;
  /// What turning a link into coordinates adds to an untimed fetch.
  double unpack_cycles = 0;

  /// The carve-out granted.
  std::uint32_t carveout_bytes = 0;
  std::uint32_t sm = 0;
  /// The warps that were on `sm` together, from start to end.
  std::uint32_t resident_warps = 0;
  /// The longest time for which the experiment stood still. Another process's turn shows here.
  std::uint64_t stall_cycles = 0;
  /// The longest pause between warming L2 and the start of the chase, for `Level::l2`.
  std::uint32_t prime_gap_us = 0;
  /// The SM clock's rate, measured just after the batch; 0 on a device that has no real time.
  std::uint32_t clock_mhz = 0;
  /// The GPU time of all the kernels that prepared and ran this experiment and those beside it.
  std::uint32_t launch_us = 0;

  /// For a whole-GPU kernel: the time of each of several like launches.
  std::vector<std::uint32_t> launch_ns{};
  /// How often a launch repeats its work, and the lanes' fetches, stores or samples in all of it.
  std::uint32_t passes = 0;
  std::uint64_t operations = 0;
  /// For warps that are timed one by one: each one's cost, in hundredths of a cycle.
  std::vector<std::uint32_t> costs{};
  /// For one warp of a user's kernel: each lane's x, y and z, in texels from 1 at the warp's own
  /// edge, or zeros if the lane is idle.
  std::vector<std::uint32_t> lane_texels{};
  /// What a kernel measures beside its time, under the names of its `Kernel::readings`.
  std::map<std::string, double, std::less<>> readings{};
  /// Why nothing was measured, such as "not modelled", or too little free memory.
  std::string unanswered{};
  /// That reason is a failed check of the device.
  bool failed_check = false;
  /// The SM clock's rate just before the batch, if it differs from `clock_mhz`.
  std::uint32_t clock_before_mhz = 0;
  /// For a list with `slow_cycles`: a hexadecimal digit for every four fetches, the first in its
  /// highest bit, which is 1 for a slow one. "(9)" stands for nine zeros.
  std::string slow{};
  /// What a twin had to assume, since its recording lacks the finding.
  std::string assumed{};
  /// One of those assumptions is how lines fall into sets.
  bool assumed_sets = false;

  bool operator==(const Measurement&) const = default;
};

/// All the timed fetches of `measurement` as one histogram.
inline Histogram pooled(const Measurement& measurement) {
  Histogram sum;
  for (const Histogram& warp : measurement.histograms) add_to(sum, warp);
  for (const std::uint32_t cycles : measurement.samples) ++sum[cycles];
  return sum;
}

/// The SM's cycles for each warp-wide fetch, if a window was counted.
inline std::optional<double> cost_of(const Measurement& measurement) {
  if (measurement.window_fetches <= 0 || measurement.window_cycles == 0) return std::nullopt;
  return measurement.window_cycles / measurement.window_fetches;
}

}  // namespace texprobe
