#include "analysis/curves/plateaus.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "analysis/verdicts.hpp"

namespace texprobe {
namespace {

/// A point is compared with those whose footprints are between these shares of its own: near
/// enough to share its drift, and too far back to be on the same ramp.
constexpr double reference_from = 0.7;
constexpr double reference_to = 0.94;

/// The last point on a plateau may be one that chance pulled down by this many.
constexpr double hidden_deviations = 3;

/// If this share of a ramp's height could be hidden, its start is not known.
constexpr double most_hidden = 0.25;

/// About how much more of L2 the best pages reach than the worst, by tests/bench/pages.sh.
constexpr double better_pages = 1.1;

/// The standard deviation of a point, from the steps between neighbours, which ignores drift.
double scatter_of(std::span<const MeanPoint> points) {
  std::vector<double> steps;
  for (std::size_t i = 1; i < points.size(); ++i)
    steps.push_back(std::abs(points[i].cycles - points[i - 1].cycles));
  constexpr double median_step_in_deviations = 0.954;
  return std::max(median(steps) / median_step_in_deviations, points.back().deviation);
}

/// The median of the points with footprints from `from_bytes` to `to_bytes`. It takes in the first
/// few of `points` if there are none so small, and earlier ones if there are too few.
double level_between(std::span<const MeanPoint> points, double from_bytes, double to_bytes) {
  const std::size_t end =
      std::max(std::min(lasting_points, (points.size() + 1) / 2), count_up_to(points, to_bytes));
  const std::size_t begin =
      std::min(end - std::min(end, lasting_points), count_up_to(points, from_bytes));
  // A sample is enough, and keeps the time linear on a dense curve.
  std::vector<double> sample;
  for (std::size_t i = begin; i < end; i += 1 + ((end - begin) / 64))
    sample.push_back(points[i].cycles);
  return median(sample);
}

/// The level just before the last of `points`.
double level_before(std::span<const MeanPoint> points) {
  const double bytes = points.back().footprint_bytes;
  return level_between(points, reference_from * bytes, reference_to * bytes);
}

/// The level at half the footprint of the last of `points`, where no ramp that it is on had begun.
double level_at_half(std::span<const MeanPoint> points) {
  const double bytes = points.back().footprint_bytes / 2;
  return level_between(points, reference_to * bytes, bytes);
}

}  // namespace

Plateau follow_plateau(std::span<const MeanPoint> curve, std::size_t first) {
  const auto rest = curve.subspan(first);
  std::size_t below = 1;
  for (; below < rest.size(); ++below) {
    const double level = level_at_half(rest.first(below + 1));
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
      if (most > flatness * least) break;
      if (is_long_enough(curve.subspan(first, i - first + 1))) return follow_plateau(curve, first);
    }
  }
  return std::nullopt;
}

Estimate plateau_end(Estimate estimate, std::span<const MeanPoint> curve, const Plateau& plateau) {
  const MeanPoint& last = curve[plateau.last];
  estimate.evidence = last.evidence;
  if (!plateau.left)
    return at_least(std::move(estimate), last.footprint_bytes, last.footprint_bytes, {},
                    "the latency does not leave this plateau within the sizes tried");
  // Drift and scatter can hide the foot of the ramp. What they hide, over the ramp's height, is a
  // share of misses, and no more than that share of the footprint can be too much.
  const auto points = points_of(curve, plateau);
  const double level = level_at_half(points);
  const double hidden =
      std::max(0.0, last.cycles - level) + (hidden_deviations * scatter_of(points));
  const std::size_t top = std::max(plateau.last + 2, count_up_to(curve, 2 * last.footprint_bytes));
  const double height =
      std::ranges::max(cycles_of(curve.subspan(plateau.last, top - plateau.last))) - level;
  if (hidden >= most_hidden * height)
    return undetermined(std::move(estimate),
                        "the curve is too uneven to show where its ramp begins");
  // A ramp with a long, slow foot may have begun wherever the curve first left its level for good.
  const double flat_up_to = flatness * median(cycles_of(points));
  const auto foot = std::ranges::find_if(
      points | std::views::reverse, [&](const MeanPoint& p) { return p.cycles <= flat_up_to; });
  const double low =
      std::min(foot->footprint_bytes, std::floor(last.footprint_bytes * (1 - (hidden / height))));
  const MeanPoint& next = curve[plateau.last + 1];
  cite(estimate, next.evidence);
  return bracketed(std::move(estimate), last.footprint_bytes, next.footprint_bytes, low,
                   next.footprint_bytes);
}

Estimate on_any_pages(Estimate capacity, SourceKind kind) {
  if (double* const high = std::get_if<double>(&capacity.high)) {
    capacity.details.emplace_back("next_footprint_bytes", *high);
    if (kind != SourceKind::simulated) *high = std::floor(better_pages * *high);
  }
  return capacity;
}

Estimate plateau_latency(Estimate estimate, std::span<const MeanPoint> curve,
                         const Plateau& plateau) {
  const auto points = points_of(curve, plateau);
  cite_points(estimate, points);
  // The points drift more than they scatter, so the interval is the range of all but the extremes.
  std::vector<double> cycles = cycles_of(points);
  std::ranges::sort(cycles);
  const std::size_t extremes = cycles.size() / 40;
  return found(std::move(estimate), rounded(median(cycles), 1),
               {rounded(cycles[extremes], 1), rounded(cycles[cycles.size() - 1 - extremes], 1)});
}

}  // namespace texprobe
