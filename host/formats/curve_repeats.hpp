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

/// Tells a sweep that a file repeats from another curve that is stacked below it.
class SecondSweep {
 public:
  /// Takes each row before it joins `points`.
  void see(const CurvePoints& points, std::uint64_t footprint_bytes, std::size_t line) {
    if (line_ == 0 && footprint_bytes != previous_bytes_ && points.contains(footprint_bytes)) {
      line_ = line;
      for (const auto& [bytes, cycles] : points) first_counts_[bytes] = cycles.size();
    }
    previous_bytes_ = footprint_bytes;
  }

  /// Where the sizes start again.
  [[nodiscard]] std::size_t line() const { return line_; }

  /// Whether the rows from there on differ from those above by more than noise and lone spikes.
  [[nodiscard]] bool is_another_curve(const CurvePoints& points) const {
    double shared = 0;
    double net_slower = 0;
    double previous = 1;
    for (const auto& [bytes, count] : first_counts_) {
      const std::span<const double> cycles = points.at(bytes);
      if (cycles.size() == count || cycles.size() >= most_sweeps * count) continue;
      const double ratio = mean_of(cycles.subspan(count)) / mean_of(cycles.first(count));
      if (std::fmin(ratio, previous) > other_level || std::fmax(ratio, previous) < 1 / other_level)
        return true;
      previous = ratio;
      ++shared;
      if (ratio > same_curve) ++net_slower;
      if (ratio < 1 / same_curve) --net_slower;
    }
    return std::abs(net_slower) > std::fmax(1, most_shifted_share * shared);
  }

 private:
  /// So many sweeps are laps of single fetches, which do differ.
  static constexpr std::size_t most_sweeps = 16;
  /// Two sizes in a row that differ by this factor are served by another level.
  static constexpr double other_level = 1.5;
  /// Noise goes both ways, so it shifts no larger a share of the sizes one way.
  static constexpr double most_shifted_share = 0.25;

  static double mean_of(std::span<const double> cycles) {
    return std::accumulate(cycles.begin(), cycles.end(), 0.0) / static_cast<double>(cycles.size());
  }

  std::size_t line_ = 0;
  std::uint64_t previous_bytes_ = 0;
  std::map<std::uint64_t, std::size_t> first_counts_;
};

}  // namespace texprobe::formats
