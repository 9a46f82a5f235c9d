#pragma once

#include <algorithm>

#include "analysis/curves/curves.hpp"

/// What counts as a plateau, in a measured curve and in an imported one.
namespace texprobe {

/// While the footprint doubles, drift and the long shoulder of a ramp stay below this factor, and
/// the step to the next level exceeds it.
inline constexpr double next_level = 1.15;

/// A rise counts once it has lasted this many points, which a spike does not.
inline constexpr std::size_t lasting_points = 3;

/// How much a plateau may drift from a point to those just before it.
inline constexpr double most_drift = 0.02;

/// A point on a plateau lies within this many deviations of the scatter.
inline constexpr double scatter_deviations = 4;

/// A new plateau stays within `flatness` of its lowest point while the footprint grows
/// `least_span`, or doubles if there are only two points. The steep part of a ramp does not.
inline constexpr double flatness = 1.05;
inline constexpr double least_span = 1.3;

inline bool is_near(const MeanPoint& point, double cycles) {
  return point.cycles <= flatness * cycles && flatness * point.cycles >= cycles;
}

inline double span_of(std::span<const MeanPoint> points) {
  return points.back().footprint_bytes / points.front().footprint_bytes;
}

inline bool is_long_enough(std::span<const MeanPoint> points) {
  return span_of(points) >= (points.size() >= lasting_points ? least_span : 2);
}

inline std::vector<double> cycles_of(std::span<const MeanPoint> points) {
  std::vector<double> cycles;
  for (const MeanPoint& point : points) cycles.push_back(point.cycles);
  return cycles;
}

inline std::span<const MeanPoint> points_of(std::span<const MeanPoint> curve,
                                            const Plateau& plateau) {
  return curve.subspan(plateau.first, plateau.last - plateau.first + 1);
}

/// How many of `points` have a footprint of at most `bytes`.
inline std::size_t count_up_to(std::span<const MeanPoint> points, double bytes) {
  return static_cast<std::size_t>(
      std::ranges::upper_bound(points, bytes, {}, &MeanPoint::footprint_bytes) - points.begin());
}

}  // namespace texprobe
