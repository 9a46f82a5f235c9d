#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "analysis/verdicts.hpp"
#include "texprobe/recording.hpp"

/// Reading curves against size: ramps of miss shares, and plateaus of mean latency.
namespace texprobe {

struct RampPoint {
  /// A footprint in bytes, or a number of texels.
  std::uint64_t size = 0;
  std::uint64_t misses = 0;
  std::uint64_t fetches = 1;
  std::vector<std::size_t> evidence;

  [[nodiscard]] double share() const {
    return static_cast<double>(misses) / static_cast<double>(fetches);
  }
};

/// In order of size, with one point for each.
using Ramp = std::vector<RampPoint>;

/// `ramp` as if each sector were fetched once. Of the `fetches_per_sector`, only the first can
/// miss.
Ramp per_sector(Ramp ramp, double fetches_per_sector);

/// `ramp` without the hits that pass for misses, which are `stray_share` of all hits.
Ramp without_strays(Ramp ramp, double stray_share);

/// Concludes `estimate` with the largest size before the ramp of misses begins. Stray misses, at
/// whatever rate the sizes well below the ramp show, do not count.
Estimate find_onset(Estimate estimate, const Ramp& ramp);

/// Concludes `estimate` with the size at which half the fetches miss.
Estimate find_half_miss(Estimate estimate, const Ramp& ramp);

/// Concludes `estimate` with the largest size at which at most `share` of the fetches miss.
Estimate find_last_within(Estimate estimate, const Ramp& ramp, double share);

/// Concludes `estimate` for a curve that is clean at `value` and no longer at `next`. That is `ok`
/// only if the two are close.
Estimate bracketed(Estimate estimate, double value, double next, double low, double high);

struct MeanPoint {
  double footprint_bytes = 0;
  double cycles = 0;
  std::vector<std::size_t> evidence;
  /// The standard deviation of `cycles`, if more is known of it than its plateau shows.
  double deviation = 0;
};

/// A stretch of a curve over which one level answers: points `first` to `last`, both included.
struct Plateau {
  std::size_t first = 0;
  std::size_t last = 0;
  /// Whether the curve clearly rises after it, and not merely ends.
  bool left = false;
};

/// Follows the plateau that starts at `first` to its end. `curve` is in order of footprint.
Plateau follow_plateau(std::span<const MeanPoint> curve, std::size_t first);

/// The first plateau after `previous` that lies clearly above it.
std::optional<Plateau> next_plateau(std::span<const MeanPoint> curve, const Plateau& previous);

/// Concludes `estimate` with the footprint at which the curve leaves `plateau`.
Estimate plateau_end(Estimate estimate, std::span<const MeanPoint> curve, const Plateau& plateau);

/// L2 goes by physical addresses, and pages that fill it unevenly bring the first miss forward. A
/// run cannot choose its pages, so this raises the top of a `plateau_end` to what others could
/// give. The old top stays as the detail `next_footprint_bytes`. The model has no pages.
Estimate on_any_pages(Estimate capacity, SourceKind kind);

/// Concludes `estimate` with the latency of `plateau`.
Estimate plateau_latency(Estimate estimate, std::span<const MeanPoint> curve,
                         const Plateau& plateau);

/// Everything that an imported curve shows.
Estimates estimate_from_curve(const std::vector<CurvePoint>& curve,
                              std::optional<Level> first_level);

}  // namespace texprobe
