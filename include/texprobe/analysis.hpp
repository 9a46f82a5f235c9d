#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "texprobe/findings.hpp"
#include "texprobe/recording.hpp"

namespace texprobe {

/// A pure function: the same recording and options give the same findings.
Findings analyze(const Recording& recording, const AnalysisOptions& options);

inline Findings analyze(const Recording& recording) {
  return analyze(recording, recording.options);
}

/// One run, or one footprint of an imported curve, as a row of figures.
struct Point {
  /// Its position in the recording, as an estimate's evidence gives it.
  std::size_t index = 0;
  std::uint64_t footprint_bytes = 0;
  std::uint64_t fetches = 0;
  /// A warp's wait for one fetch, with the timer's cost removed where it is known.
  double median_cycles = 0;
  double mean_cycles = 0;
  /// Where hits and misses can be told apart.
  std::optional<double> miss_share;
  /// The SM's cycles for each warp-wide fetch, where a window was counted.
  std::optional<double> cost_cycles;
  bool disturbed = false;
  /// For a whole-GPU kernel: the median time of a launch.
  std::optional<double> launch_ns{};
};

std::vector<Point> tabulate(const Recording& recording);

}  // namespace texprobe
