// What an imported curve shows beyond its means, if it has the time of each fetch.

#include <algorithm>
#include <cmath>
#include <ranges>

#include "analysis/curves/imported.hpp"
#include "analysis/modes.hpp"
#include "analysis/verdicts.hpp"

namespace texprobe {
namespace {

/// With more than this share of its fetches from the level before, a plateau is a mixture.
constexpr double most_mixed_share = 0.1;

/// A time this far above the hits' median, in their widths and as a factor, may be a miss.
constexpr double hit_widths = 2;
constexpr double hit_factor = 1.15;

/// Hits may slow down by this factor as the footprint grows.
constexpr double hit_drift = 1.02;

/// A footprint shows the misses' mode if at least this share of its fetches are slow.
constexpr double least_slow_share = 0.02;

/// The share of the fetches that a mean leaves out at each end, as outliers.
constexpr double trimmed_share = 0.02;

/// The largest share of misses that `misses` in a sample of `fetches` can stand for. The bound is
/// tried at many sizes, so it is twice as far from the sample as a single 95% bound.
double most_missing(double misses, std::uint64_t fetches) {
  const double high = share_interval(static_cast<std::uint64_t>(misses), fetches).high;
  return (2 * high) - (misses / static_cast<double>(fetches));
}

Histogram histogram_of(const CurvePoint& point) {
  Histogram histogram;
  for (const double cycles : point.cycles)
    ++histogram[static_cast<std::uint32_t>(std::lround(cycles))];
  return histogram;
}

}  // namespace

std::vector<MeanPoint> means_of(const std::vector<CurvePoint>& curve) {
  std::vector<MeanPoint> means;
  for (const CurvePoint& point : curve) {
    const double cycles = point.cycles.size() < least_fetches
                              ? median(point.cycles)
                              : trimmed_mean(histogram_of(point), trimmed_share);
    means.push_back({static_cast<double>(point.footprint_bytes), cycles, {means.size()}});
  }
  return means;
}

std::optional<Ramp> counted_ramp(const std::vector<CurvePoint>& curve) {
  std::vector<Histogram> histograms;
  for (const CurvePoint& point : curve) {
    if (point.cycles.size() < least_fetches) return std::nullopt;
    histograms.push_back(histogram_of(point));
  }
  const Histogram& hits = histograms.front();
  const double centre = quantile(hits, 0.5);
  const double width = hit_widths * (quantile(hits, 0.9) - quantile(hits, 0.1));
  const auto bound = static_cast<std::uint32_t>(std::max(hit_factor * centre, centre + width));
  Histogram slow;
  for (const Histogram& histogram : histograms) {
    if (static_cast<double>(count_above(histogram, bound)) <
        least_slow_share * static_cast<double>(total(histogram)))
      continue;
    add_to(slow, Histogram{histogram.upper_bound(bound), histogram.end()});
    // The misses of the next level in are wanted, not those of the levels beyond it.
    if (quantile(histogram, 0.5) > bound) break;
  }
  const std::optional<std::uint32_t> threshold = split_between(hits, slow);
  if (!threshold) return std::nullopt;
  Ramp ramp;
  for (const Histogram& histogram : histograms) {
    // Averages climb through the gap between the modes, which single fetches never do.
    const std::uint32_t middle = quantile(histogram, 0.5);
    if (middle > (hit_drift * centre) + width && middle <= *threshold) return std::nullopt;
    ramp.push_back({curve[ramp.size()].footprint_bytes,
                    count_above(histogram, *threshold),
                    total(histogram),
                    {ramp.size()}});
  }
  return ramp;
}

Estimate counted_half_miss(const Ramp& ramp) {
  Estimate half = find_half_miss(new_estimate(quantity::l1_half_miss), ramp);
  if (half.value == Value{}) return half;
  // On a slow ramp, chance puts some samples on the wrong side of a half.
  double low = 0;
  Value high;
  for (const RampPoint& point : ramp) {
    const auto size = static_cast<double>(point.size);
    if (most_missing(static_cast<double>(point.misses), point.fetches) <= 0.5) low = size;
    if (size >= number_in(half.value) && high == Value{} &&
        most_missing(static_cast<double>(point.fetches - point.misses), point.fetches) < 0.5)
      high = size;
  }
  low = std::min(low, number_in(half.low));
  if (half.high != Value{} && high == Value{})
    return at_least(half, low, low, {}, "the largest size tried misses about half the time");
  half.low = low;
  if (half.high != Value{}) half.high = std::max(half.high, high);
  return half;
}

bool has_sparse_fetches(const std::vector<CurvePoint>& curve) {
  const auto mixed = std::ranges::count_if(curve, [](const CurvePoint& point) {
    const auto [least, most] = std::ranges::minmax(point.cycles);
    return point.cycles.size() < least_fetches && most > hit_factor * hit_factor * least;
  });
  return mixed > 1;
}

Estimate allowing_for_sampling(Estimate onset, const Ramp& ramp) {
  if (onset.value == Value{}) return onset;
  double proven = 0;
  std::uint64_t misses = 0;
  std::uint64_t fetches = 0;
  for (const RampPoint& point : ramp | std::views::reverse) {
    const auto size = static_cast<double>(point.size);
    if (size > std::get<double>(onset.value)) continue;
    misses += point.misses;
    fetches += point.fetches;
    proven = std::max(proven, size * (1 - most_missing(static_cast<double>(misses), fetches)));
  }
  onset.low = std::min(std::get<double>(onset.low), std::floor(proven));
  return onset;
}

Estimate allowing_for_sampling(Estimate end, std::size_t fetches) {
  if (end.value == Value{} || fetches < least_fetches) return end;
  const double unseen = most_missing(trimmed_share * static_cast<double>(fetches), fetches);
  end.low = std::min(number_in(end.low), std::floor(number_in(end.value) * (1 - unseen)));
  return end;
}

void unmix(Step& step, double hit_cycles, std::span<const MeanPoint> means,
           const std::vector<CurvePoint>& curve) {
  // A shoulder is such a mixture too, and is allowed for already.
  if (step.shoulder.lag > 0 && step.latency.status == Status::ok) return;
  Histogram fetches;
  for (std::size_t i = step.plateau.first; i <= step.plateau.last; ++i) {
    const CurvePoint& point = curve[means[i].evidence.front()];
    if (point.cycles.size() < least_fetches) return;
    add_to(fetches, histogram_of(point));
  }
  const Histogram slow{fetches.upper_bound(static_cast<std::uint32_t>(hit_factor * hit_cycles)),
                       fetches.cend()};
  const double hit_share =
      1 - (static_cast<double>(total(slow)) / static_cast<double>(total(fetches)));
  step.mixed = hit_share > most_mixed_share && !slow.empty();
  if (!step.mixed) return;
  step.latency =
      found(step.latency, rounded(trimmed_mean(slow, trimmed_share), 1),
            {quantile(slow, 0.025) - rounding_cycles, quantile(slow, 0.975) + rounding_cycles});
  step.latency.details = {{"hit_share", rounded(hit_share, 3)}};
  step.end = undetermined(step.end, "the level before it still serves many of its fetches");
}

}  // namespace texprobe
