#include "analysis/curves/curves.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "analysis/verdicts.hpp"

namespace texprobe {
namespace {

/// A point is surely on the ramp once this share of its fetches miss, beyond the strays.
constexpr double on_ramp_share = 0.03;

/// Each line too many costs at least one miss a lap under any policy. So a ramp reaches
/// `on_ramp_share` within that share of its start, and twice as far back it has not begun.
constexpr double before_ramp = 1 - (2 * on_ramp_share);

/// With more strays than this, the smallest sizes do not fit either, or the times are noise.
constexpr double most_stray_share = 0.1;

/// A clean point exceeds its expected strays by this many deviations once in several hundred.
constexpr double stray_deviations = 3;

/// No event in n trials bounds their rate at this over n, at 95%.
constexpr double unseen_events = 3;

/// Sizes further apart than this do not pin down a value between them.
constexpr double widest_step = 1.25;

constexpr auto first_point_misses = "even the smallest size tried misses";

/// The rate at which fetches miss, or seem to, where everything fits.
struct Strays {
  double rate = 0;
  /// What the rate may be, given how few were seen.
  double highest_rate = 0;
  /// Their variance over a Poisson count's. Real strays come in clumps.
  double clumping = 1;

  [[nodiscard]] double deviation(double expected) const { return std::sqrt(clumping * expected); }

  /// Whether `point` has more misses than strays at `assumed_rate` explain.
  [[nodiscard]] bool exceeded(const RampPoint& point, double assumed_rate) const {
    const double expected = assumed_rate * static_cast<double>(point.fetches);
    // A small count's upper tail is longer than a normal one's, by about one event.
    const double skew = expected > 0 ? 1 : 0;
    return static_cast<double>(point.misses) >
           expected + (stray_deviations * deviation(expected)) + skew;
  }
};

/// From the points in `below` that miss at most `ceiling` of their fetches.
Strays measure_strays(std::span<const RampPoint> below, double ceiling) {
  double misses = 0;
  double fetches = 0;
  double points = 0;
  for (const RampPoint& point : below) {
    if (point.share() > ceiling) continue;
    misses += static_cast<double>(point.misses);
    fetches += static_cast<double>(point.fetches);
    ++points;
  }
  if (points == 0) return {.rate = ceiling, .highest_rate = ceiling};
  Strays strays{.rate = misses / fetches,
                .highest_rate = (misses + (z95 * std::sqrt(misses)) + unseen_events) / fetches};
  double pearson = 0;
  for (const RampPoint& point : below) {
    if (point.share() > ceiling || misses == 0) continue;
    // Below one expected event, a single stray would pass for a clump.
    const double expected = strays.rate * static_cast<double>(point.fetches);
    pearson += std::pow(static_cast<double>(point.misses) - expected, 2) / std::max(1.0, expected);
  }
  strays.clumping = std::max(1.0, pearson / std::max(1.0, points - 1));
  return strays;
}

/// The largest size that `clean` points prove to fit. Misses that may hide among a point's strays
/// each stand for a line too many.
double proven_size(std::span<const RampPoint> clean, const Strays& strays) {
  double proven = 0;
  for (const RampPoint& point : clean) {
    const auto misses = static_cast<double>(point.misses);
    const double expected = strays.rate * static_cast<double>(point.fetches);
    const double hidden = std::clamp(
        misses - expected + (stray_deviations * strays.deviation(expected)), 0.0, misses);
    proven = std::max(proven, static_cast<double>(point.size) *
                                  (1 - (hidden / static_cast<double>(point.fetches))));
  }
  return std::floor(proven);
}

/// How many points there are up to and including the last for which `holds` is true.
template <class Predicate>
std::size_t count_through_last(std::span<const RampPoint> points, Predicate holds) {
  return static_cast<std::size_t>(points.rend() -
                                  std::find_if(points.rbegin(), points.rend(), holds));
}

double size_of(const RampPoint& point) { return static_cast<double>(point.size); }

/// The sizes between which the miss share passes `share`, allowing for the chance in each count.
/// `within` points, some but not all, lead up to the last that does not exceed it.
Interval crossing_interval(Estimate& estimate, const Ramp& ramp, std::size_t within, double share) {
  std::size_t low = within - 1;
  while (low > 0 && share_interval(ramp[low].misses, ramp[low].fetches).high > share) --low;
  std::size_t high = within;
  while (high + 1 < ramp.size() &&
         share_interval(ramp[high].misses, ramp[high].fetches).low < share)
    ++high;
  cite_points(estimate, std::span{ramp}.subspan(low, high - low + 1));
  return {.low = size_of(ramp[low]), .high = size_of(ramp[high])};
}

}  // namespace

Ramp per_sector(Ramp ramp, double fetches_per_sector) {
  for (RampPoint& point : ramp) {
    if (fetches_per_sector <= 1) break;
    point.fetches = static_cast<std::uint64_t>(
        std::ceil(static_cast<double>(point.fetches) / fetches_per_sector));
    point.misses = std::min(point.misses, point.fetches);
  }
  return ramp;
}

Ramp without_strays(Ramp ramp, double stray_share) {
  for (RampPoint& point : ramp) {
    const auto hits = static_cast<std::uint64_t>(static_cast<double>(point.fetches - point.misses) /
                                                 (1 - stray_share));
    point.misses = point.fetches - std::min(hits, point.fetches);
  }
  return ramp;
}

Estimate bracketed(Estimate estimate, double value, double next, double low, double high) {
  if (next <= widest_step * value || next <= value + 1)
    return found(std::move(estimate), value, {low, high});
  return at_least(std::move(estimate), value, low, high,
                  "nothing between " + in_tenths(value) + " and " + in_tenths(next) + " was tried");
}

Estimate find_onset(Estimate estimate, const Ramp& ramp) {
  const std::span points{ramp};
  if (points.empty()) return undetermined(std::move(estimate), "no size was measured");
  std::vector<double> first_shares;
  for (const RampPoint& point : points.first(std::clamp<std::size_t>(points.size() / 3, 1, 5)))
    first_shares.push_back(point.share());
  const double floor = std::min(median(first_shares), points.front().share() + on_ramp_share);
  if (floor > most_stray_share) {
    cite_points(estimate, points.first(1));
    return undetermined(std::move(estimate), first_point_misses);
  }
  const double ceiling = floor + on_ramp_share;
  const std::size_t off_ramp =
      count_through_last(points, [&](const RampPoint& p) { return p.share() <= ceiling; });
  const auto heavy = std::ranges::count_if(points.first(off_ramp), [&](const RampPoint& p) {
    return p.share() > floor + most_stray_share;
  });
  if (4 * static_cast<std::size_t>(heavy) > off_ramp) {
    cite_points(estimate, points);
    return undetermined(std::move(estimate),
                        "misses come and go as the size grows, so there is no ramp");
  }

  const double far_below = before_ramp * size_of(points[off_ramp - 1]);
  const std::size_t reference = std::max(
      (off_ramp + 2) / 3,
      count_through_last(points, [&](const RampPoint& p) { return size_of(p) <= far_below; }));
  const Strays strays = measure_strays(points.first(reference), ceiling);
  const std::size_t clean = std::max<std::size_t>(
      1, count_through_last(points.first(off_ramp),
                            [&](const RampPoint& p) { return !strays.exceeded(p, strays.rate); }));
  std::size_t doubtful = clean;
  while (doubtful < points.size() && !strays.exceeded(points[doubtful], strays.highest_rate))
    ++doubtful;
  const double value = size_of(points[clean - 1]);
  const double low = proven_size(points.first(clean), strays);
  estimate.details.emplace_back("stray_miss_share", rounded(strays.rate, 5));

  const std::size_t from =
      count_through_last(points, [&](const RampPoint& p) { return size_of(p) < low; });
  cite_points(estimate, points.subspan(from, std::min(doubtful + 1, points.size()) - from));
  if (off_ramp == points.size() || doubtful == points.size())
    return at_least(std::move(estimate), value, low, {},
                    "no ramp of misses begins within the sizes tried");
  return bracketed(std::move(estimate), value, size_of(points[clean]), low,
                   size_of(points[doubtful]));
}

Estimate find_last_within(Estimate estimate, const Ramp& ramp, double share) {
  const std::size_t within =
      count_through_last(ramp, [&](const RampPoint& p) { return p.share() <= share; });
  if (within == 0) return undetermined(std::move(estimate), first_point_misses);
  const double value = size_of(ramp[within - 1]);
  if (within == ramp.size()) {
    estimate.evidence = ramp.back().evidence;
    return at_least(std::move(estimate), value, value, {}, "the largest size tried still fits");
  }
  const Interval interval = crossing_interval(estimate, ramp, within, share);
  return bracketed(std::move(estimate), value, size_of(ramp[within]), interval.low, interval.high);
}

Estimate find_half_miss(Estimate estimate, const Ramp& ramp) {
  Estimate half = find_last_within(std::move(estimate), ramp, 0.5);
  if (half.status == Status::lower_bound && half.high == Value{})
    half.reason = "the largest size tried misses less than half the time";
  if (half.status != Status::ok) return half;
  const auto below = std::ranges::find(ramp, count_in(half.value), &RampPoint::size);
  const RampPoint& above = *std::next(below);
  const double part = (0.5 - below->share()) / (above.share() - below->share());
  half.value = std::round(std::lerp(size_of(*below), size_of(above), part));
  return half;
}

}  // namespace texprobe
