#include "plateaus.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "ramp.hpp"
#include "statistics.hpp"
#include "verdicts.hpp"

namespace texprobe::analysis {
namespace {

/// Drift within a level, from the TLB or a tool's own warm-up, stays below this factor, and the
/// step to the next level exceeds it.
constexpr double next_level = 1.15;

/// A rise counts once it has lasted this many points, which a spike does not.
constexpr std::size_t lasting_points = 3;

/// A point is compared with those whose footprints are between these shares of its own: near
/// enough to share its drift, and too far back to be on the same ramp.
constexpr double reference_from = 0.7;
constexpr double reference_to = 0.94;

/// How much a plateau may drift over that distance.
constexpr double most_drift = 0.02;

/// A point on a plateau lies within this many deviations of the scatter.
constexpr double scatter_deviations = 4;

/// A new plateau stays within `flat` of its lowest point while the footprint grows `least_span`.
/// The shoulders of ramps are shorter or steeper.
constexpr double flat = 1.05;
constexpr double least_span = 1.3;

/// With a scatter above this share of the level, noise alone could pass for the next level.
constexpr double most_scatter = 0.04;

std::vector<double> cycles_of(std::span<const MeanPoint> points) {
  std::vector<double> cycles;
  for (const MeanPoint& point : points) cycles.push_back(point.cycles);
  return cycles;
}

std::span<const MeanPoint> points_of(std::span<const MeanPoint> curve, const Plateau& plateau) {
  return curve.subspan(plateau.first, plateau.last - plateau.first + 1);
}

/// The standard deviation of a point, from the steps between neighbours, which ignores drift.
double scatter_of(std::span<const MeanPoint> points) {
  std::vector<double> steps;
  for (std::size_t i = 1; i < points.size(); ++i)
    steps.push_back(std::abs(points[i].cycles - points[i - 1].cycles));
  constexpr double median_step_in_deviations = 0.954;
  return median(steps) / median_step_in_deviations;
}

/// How many of `points` have a footprint of at most `bytes`.
std::size_t count_up_to(std::span<const MeanPoint> points, double bytes) {
  return static_cast<std::size_t>(
      std::ranges::upper_bound(points, bytes, {}, &MeanPoint::footprint_bytes) - points.begin());
}

/// The level of the plateau just before the last of `points`.
double level_before(std::span<const MeanPoint> points) {
  const double bytes = points.back().footprint_bytes;
  const std::size_t end =
      std::max((points.size() + 2) / 3, count_up_to(points, reference_to * bytes));
  const std::size_t begin =
      std::min(end - std::min(end, lasting_points), count_up_to(points, reference_from * bytes));
  // A sample is enough, and keeps the time linear on a dense curve.
  std::vector<double> sample;
  for (std::size_t i = begin; i < end; i += 1 + ((end - begin) / 64))
    sample.push_back(points[i].cycles);
  return median(sample);
}

}  // namespace

Plateau follow_plateau(std::span<const MeanPoint> curve, std::size_t first) {
  const auto rest = curve.subspan(first);
  const double level =
      std::min(median(cycles_of(rest.first(std::min(lasting_points, rest.size())))),
               next_level * rest.front().cycles);
  std::size_t below = 1;
  for (; below < rest.size(); ++below) {
    const auto ahead = rest.subspan(below, std::min(lasting_points, rest.size() - below));
    if (std::ranges::all_of(ahead,
                            [&](const MeanPoint& p) { return p.cycles > next_level * level; }))
      break;
  }
  const bool left = below < rest.size();
  const double scatter = scatter_of(rest.first(below / 2 < lasting_points ? below : below / 2));
  while (below > 1 &&
         rest[below - 1].cycles > (level_before(rest.first(below)) * (1 + most_drift)) +
                                      (scatter_deviations * scatter)) {
    --below;
  }
  return {.first = first, .last = first + below - 1, .left = left};
}

std::optional<Plateau> next_plateau(std::span<const MeanPoint> curve, const Plateau& previous) {
  const double floor = next_level * curve[previous.last].cycles;
  for (std::size_t first = previous.last + 1; first < curve.size(); ++first) {
    double least = curve[first].cycles;
    double most = least;
    for (std::size_t i = first + 1; i < curve.size() && least > floor; ++i) {
      least = std::min(least, curve[i].cycles);
      most = std::max(most, curve[i].cycles);
      if (most > flat * least) break;
      if (i - first + 1 >= lasting_points &&
          curve[i].footprint_bytes >= least_span * curve[first].footprint_bytes) {
        return follow_plateau(curve, first);
      }
    }
  }
  return std::nullopt;
}

Estimate plateau_end(Estimate estimate, std::span<const MeanPoint> curve, const Plateau& plateau) {
  const MeanPoint& last = curve[plateau.last];
  estimate.evidence = last.evidence;
  // On a dense curve the allowance for drift hides the foot of the ramp, so the end may be earlier.
  const auto points = points_of(curve, plateau);
  const double level = level_before(points) + (z95 * scatter_of(points));
  std::size_t foot = points.size() - 1;
  while (foot > 0 && points[foot].cycles > level &&
         points[foot].footprint_bytes > reference_to * last.footprint_bytes)
    --foot;
  const double low = points[foot].footprint_bytes;
  if (!plateau.left) {
    return at_least(std::move(estimate), last.footprint_bytes, low, {},
                    "the latency does not leave this plateau within the sizes tried");
  }
  const MeanPoint& next = curve[plateau.last + 1];
  estimate.evidence.insert(estimate.evidence.end(), next.evidence.begin(), next.evidence.end());
  std::ranges::sort(estimate.evidence);
  return bracketed(std::move(estimate), last.footprint_bytes, next.footprint_bytes, low,
                   next.footprint_bytes);
}

Estimate plateau_latency(Estimate estimate, std::span<const MeanPoint> curve,
                         const Plateau& plateau) {
  const auto points = points_of(curve, plateau);
  for (const MeanPoint& point : points) {
    estimate.evidence.insert(estimate.evidence.end(), point.evidence.begin(), point.evidence.end());
  }
  std::ranges::sort(estimate.evidence);
  // The points drift more than they scatter, so the interval is the range of all but the extremes.
  std::vector<double> cycles = cycles_of(points);
  std::ranges::sort(cycles);
  const std::size_t extremes = cycles.size() / 40;
  return found(std::move(estimate), rounded(median(cycles), 1),
               {rounded(cycles[extremes], 1), rounded(cycles[cycles.size() - 1 - extremes], 1)});
}

bool is_smooth(std::span<const MeanPoint> curve, const Plateau& plateau) {
  const auto points = points_of(curve, plateau);
  return scatter_of(points) <= most_scatter * median(cycles_of(points));
}

}  // namespace texprobe::analysis
