#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/verdicts.hpp"

/// The modes of a histogram of fetches: where they part, and how long each one's fetches take.
namespace texprobe {

/// 1 for each fetch that missed, and 0 for each that hit. Bytes are far quicker to compare than the
/// bits of a `std::vector<bool>`.
using Misses = std::vector<std::uint8_t>;

/// The time midway between two modes, or nothing if they are too close for their widths.
std::optional<std::uint32_t> split_between(const Histogram& fast, const Histogram& slow);

/// The share of fetches that are held up for no reason, as seen among those that must have hit.
struct StrayShare {
  double share = 0;
  /// Both are 0 if there were none.
  Interval interval;
};

StrayShare strays_among(const Histogram& hits, std::uint32_t threshold_cycles);

/// Concludes `estimate` with the latency of some fetches, less the timer's cost and the `strays`.
Estimate with_latency(Estimate estimate, const Histogram& with_strays, double timer_cycles,
                      const StrayShare& strays);

/// Times in a wide bin stand at its middle. Those errors cancel only if the times span many bins.
double binning_margin(const Histogram& fetches);

}  // namespace texprobe
