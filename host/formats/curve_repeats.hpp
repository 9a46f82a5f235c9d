#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <numeric>
#include <span>
#include <vector>

namespace texprobe::formats {

/// Repeats of one curve agree within this factor, and two curves that do can be read as one.
inline constexpr double same_curve = 1.05;

/// The latencies at each footprint, in the order of the file.
using CurvePoints = std::map<std::uint64_t, std::vector<double>>;

/// Whether the rows that `points` has beyond its `first_sweep` differ from that sweep by more than
/// noise and lone spikes. If so, the file stacks two curves, and does not just repeat one.
inline bool are_two_curves(const CurvePoints& first_sweep, const CurvePoints& points) {
  // So many sweeps are laps of single fetches, which do differ.
  constexpr std::size_t most_sweeps = 16;
  // Two sizes in a row that differ by this factor are served by another level.
  constexpr double other_level = 1.5;
  // Noise goes both ways, so it shifts no larger a share of the sizes one way.
  constexpr double most_shifted_share = 0.25;
  const auto mean_of = [](std::span<const double> cycles) {
    return std::accumulate(cycles.begin(), cycles.end(), 0.0) / static_cast<double>(cycles.size());
  };
  double shared = 0;
  double net_slower = 0;
  double previous = 1;
  for (const auto& [bytes, first] : first_sweep) {
    const std::span<const double> cycles = points.at(bytes);
    if (cycles.size() == first.size() || cycles.size() >= most_sweeps * first.size()) continue;
    const double ratio = mean_of(cycles.subspan(first.size())) / mean_of(first);
    if (std::fmin(ratio, previous) > other_level || std::fmax(ratio, previous) < 1 / other_level)
      return true;
    previous = ratio;
    ++shared;
    if (ratio > same_curve) ++net_slower;
    if (ratio < 1 / same_curve) --net_slower;
  }
  return std::abs(net_slower) > std::fmax(1, most_shifted_share * shared);
}

}  // namespace texprobe::formats
