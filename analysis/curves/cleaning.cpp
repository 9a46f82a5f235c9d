// Latency does not fall as the footprint grows, so a point that breaks that order is a stray.

#include <algorithm>
#include <cmath>
#include <queue>

#include "analysis/curves/imported.hpp"

namespace texprobe {
namespace {

/// The noise at a point is judged by this many on each side: enough for a median, and mostly of
/// its own level.
constexpr std::size_t noise_neighbours = 10;

/// No timer repeats more closely than this share, whatever a smooth curve suggests.
constexpr double least_noise = 0.0005;

/// `means` without each stretch that rises from a plateau and falls back to it, as when a TLB
/// overflows. What is too short to last is left for a spike.
std::vector<MeanPoint> without_bumps(std::span<const MeanPoint> means) {
  // No GPU has this many levels and TLBs together. The limit keeps the time linear on a wild curve.
  int searches = 64;
  std::vector<MeanPoint> kept;
  for (auto point = means.begin(); point != means.end(); ++point) {
    if (kept.size() >= lasting_points && searches > 0) {
      const auto before = std::span{kept}.last(lasting_points);
      const double level = median(cycles_of(before));
      if (point->cycles > next_level * level &&
          std::ranges::all_of(before, [&](const MeanPoint& p) { return is_near(p, level); })) {
        const auto back = std::search_n(point, means.end(), lasting_points, level, is_near);
        const auto risen = std::count_if(
            point, back, [&](const MeanPoint& p) { return p.cycles > next_level * level; });
        searches -= back == means.end() ? 1 : 0;
        if (back != means.end() && std::cmp_greater_equal(risen, lasting_points) &&
            risen == back - point)
          point = back;
      }
    }
    kept.push_back(*point);
  }
  return kept;
}

/// The curve that never falls and has the least sum of distances from `points`: isotonic regression
/// by medians. In a tie it takes the lower, since a disturbance adds time.
std::vector<MeanPoint> rising_fit(std::span<const MeanPoint> points) {
  std::vector<MeanPoint> fit;
  std::priority_queue<double> highest;
  for (const MeanPoint& point : points) {
    highest.push(point.cycles);
    highest.push(point.cycles);
    highest.pop();
    fit.push_back({point.footprint_bytes, highest.top(), point.evidence, point.deviation});
  }
  for (std::size_t i = fit.size() - 1; i > 0; --i)
    fit[i - 1].cycles = std::min(fit[i - 1].cycles, fit[i].cycles);
  return fit;
}

/// How far `point` lies above the shoulder through `before` and `after`, scaled to the noise of one
/// point. Plateaus and the ramps of random walks leave only noise.
double excess_of(const MeanPoint& before, const MeanPoint& point, const MeanPoint& after) {
  const double part = (1 - (before.footprint_bytes / point.footprint_bytes)) /
                      (1 - (before.footprint_bytes / after.footprint_bytes));
  return (point.cycles - std::lerp(before.cycles, after.cycles, part)) /
         std::hypot(1.0, part, 1 - part);
}

/// Whether the curve is smooth without point `i`, which lies above it. On a ramp such a spike need
/// not break the order.
bool is_lone_spike(std::span<const MeanPoint> points, std::size_t i) {
  if (i < 2 || i + 2 >= points.size()) return false;
  const double excess = excess_of(points[i - 1], points[i], points[i + 1]);
  const double bend = std::abs(excess_of(points[i - 2], points[i - 1], points[i + 1])) +
                      std::abs(excess_of(points[i - 1], points[i + 1], points[i + 2]));
  return excess >
         (scatter_deviations * (points[i].deviation + bend)) + (most_drift * points[i].cycles);
}

/// Gives each point the noise of those around it, or of the whole curve if that is more.
void add_deviations(std::span<MeanPoint> points) {
  const auto deviation_of = [](std::vector<double> shares) {
    constexpr double median_in_deviations = 0.6745;
    if (shares.empty()) return 0.0;
    // The lower of two middle values, since on a short curve the other may be a corner.
    const auto middle = shares.begin() + ((std::ssize(shares) - 1) / 2);
    std::ranges::nth_element(shares, middle);
    return *middle / median_in_deviations;
  };
  std::vector<double> shares;
  for (std::size_t i = 1; i + 1 < points.size(); ++i)
    shares.push_back(std::abs(excess_of(points[i - 1], points[i], points[i + 1])) /
                     points[i].cycles);
  const double overall = deviation_of(shares);
  const bool whole = std::ranges::all_of(
      points, [](const MeanPoint& p) { return p.cycles == std::round(p.cycles); });
  const std::size_t width = std::min(shares.size(), (2 * noise_neighbours) + 1);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto near = std::span{shares}.subspan(
        std::min(i - std::min(i, noise_neighbours + 1), shares.size() - width), width);
    // Rounding is noise that a flat stretch does not show.
    const double rounding =
        whole ? std::min(rounding_cycles / 2 / points[i].cycles, most_drift / 2) : 0;
    points[i].deviation =
        points[i].cycles *
        std::max({overall, deviation_of({near.begin(), near.end()}), rounding, least_noise});
  }
}

}  // namespace

std::optional<std::size_t> CleanCurve::surely_above(double cycles, std::size_t first) const {
  const double spike = unseen_spike * std::max(spike_cycles, spike_share * cycles);
  std::size_t in_a_row = 0;
  for (std::size_t i = first; i < points.size(); ++i) {
    const double rise = points[i].cycles - cycles - (scatter_deviations * points[i].deviation);
    in_a_row = rise > 0 ? in_a_row + 1 : 0;
    if (rise > spike || in_a_row > lasting_points) return i;
  }
  return std::nullopt;
}

double CleanCurve::first_stray_at(double cycles, double after_bytes) const {
  double bytes = HUGE_VAL;
  for (const MeanPoint& p : strays)
    if (p.footprint_bytes > after_bytes && is_near(p, cycles))
      bytes = std::min(bytes, p.footprint_bytes);
  return bytes;
}

CleanCurve cleaned(const std::vector<MeanPoint>& means) {
  CleanCurve curve{.points = without_bumps(means)};
  // `level_at` gives what a stray should have been, and nothing for another point.
  const auto sift = [&](const auto& level_at) {
    std::vector<MeanPoint> kept;
    for (std::size_t i = 0; i < curve.points.size(); ++i) {
      const std::optional<double> level = level_at(i);
      (level ? curve.strays : kept).push_back(curve.points[i]);
      if (!level) continue;
      // What overshoots the top of a step still shows where the step is.
      if (!kept.empty() && *level > highest_spike * kept.back().cycles) {
        kept.push_back(curve.points[i]);
        kept.back().cycles = *level;
      }
      // What seems a dip may be the true level between spikes.
      const auto [least, most] = std::minmax(curve.points[i].cycles, *level);
      curve.spike_cycles = std::max(curve.spike_cycles, most - least);
      curve.spike_share = std::max(curve.spike_share, (most / least) - 1);
    }
    curve.points = std::move(kept);
    add_deviations(curve.points);
    curve.rising = rising_fit(curve.points);
  };
  add_deviations(curve.points);
  sift([&](std::size_t i) -> std::optional<double> {
    if (!is_lone_spike(curve.points, i)) return std::nullopt;
    return (curve.points[i - 1].cycles + curve.points[i + 1].cycles) / 2;
  });
  sift([&](std::size_t i) -> std::optional<double> {
    const MeanPoint& point = curve.points[i];
    const double level = curve.rising[i].cycles;
    const double noise = scatter_deviations * point.deviation / point.cycles;
    if (std::abs((point.cycles / level) - 1) <= std::clamp(noise, flatness - 1, next_level - 1))
      return std::nullopt;
    return level;
  });
  return curve;
}

}  // namespace texprobe
