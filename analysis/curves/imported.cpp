// Another tool's curve has no reference runs, so the levels are found in the curve itself.

#include "analysis/curves/imported.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "analysis/verdicts.hpp"

namespace texprobe {
namespace {

/// Fewer footprints than this cannot show a plateau and its end.
constexpr std::size_t least_points = 4;

/// No GPU has so small a cache, whereas every L1 looks so if kilobytes are read as bytes.
constexpr double least_cache_bytes = 1024;

/// No GPU has a larger L1. A curve that only stays flat says less, and is doubted from twice this.
constexpr double most_l1_bytes = 512 * 1024;

/// No GPU's L1 is so slow, whereas every L1 looks so if each row is a sum of many fetches.
constexpr double most_l1_cycles = 1000;

/// A cache holds at most this many times the footprint at which its misses begin.
constexpr double most_beyond_onset = 1.5;

/// With a scatter above this share of the level, noise alone could pass for the next level.
constexpr double most_scatter = 0.04;

/// The share of the first plateau's points that may lie a whole level's step away from it.
constexpr double most_astray = 0.25;

/// The last plateau is taken for DRAM only if it lasts to this multiple of the level before it.
constexpr double dram_reach = 2;

/// The far half of a split L2, or an L3, can look like DRAM up to this multiple of L2's size.
constexpr double beyond_caches = 4;

/// The far half of a split L2 ends at twice the near one, give or take their ramps.
constexpr double far_half_reach = 2.5;

double last_bytes(const CleanCurve& curve, const Step& step) {
  return curve.points[step.plateau.last].footprint_bytes;
}

/// Where the means are halfway from the latency of `hits` to that of `misses`.
Estimate half_miss_between(const CleanCurve& curve, const Step& hits, const Step& misses) {
  Estimate half = new_estimate(quantity::l1_half_miss);
  if (hits.end.value == Value{}) return inherit_failure(half, hits.end);
  if (misses.latency.status != Status::ok) return inherit_failure(half, misses.latency);
  const auto halfway = [&](Value Estimate::* field) {
    return (number_in(hits.latency.*field) + number_in(misses.latency.*field)) / 2;
  };
  const auto first_above = [&](double cycles, double deviations) {
    std::size_t i = hits.plateau.last + 1;
    while (i < misses.plateau.last &&
           curve.rising[i].cycles + (deviations * curve.rising[i].deviation) < cycles)
      ++i;
    return i;
  };
  const std::size_t middle = first_above(halfway(&Estimate::value), 0);
  const std::size_t low = first_above(halfway(&Estimate::low), scatter_deviations) - 1;
  const std::size_t high =
      curve.surely_above(halfway(&Estimate::high), middle).value_or(misses.plateau.last);
  cite_points(half, points_of(curve.points, {low, high}));
  const MeanPoint& below = curve.rising[middle - 1];
  const MeanPoint& above = curve.rising[middle];
  half = bracketed(half, below.footprint_bytes, above.footprint_bytes,
                   curve.points[low].footprint_bytes, curve.points[high].footprint_bytes);
  if (half.status == Status::ok && above.cycles > below.cycles) {
    const double part = (halfway(&Estimate::value) - below.cycles) / (above.cycles - below.cycles);
    half.value = std::round(
        std::lerp(below.footprint_bytes, above.footprint_bytes, std::clamp(part, 0.0, 1.0)));
  }
  return half;
}

Estimate dram_latency_of(const CleanCurve& curve, std::span<const Step> steps) {
  const Step& last = steps.back();
  const double reach = last_bytes(curve, last);
  if (steps.size() < 2 || last.plateau.left || last.mixed ||
      curve.rising.back().cycles > flatness * curve.rising[last.plateau.last].cycles ||
      reach < dram_reach * last_bytes(curve, steps[steps.size() - 2]) ||
      reach < beyond_caches * last_bytes(curve, steps.front()))
    return undetermined(new_estimate(quantity::dram_latency),
                        "the curve does not end on a long plateau beyond L2");
  if (last.latency.status != Status::ok) return renamed(last.latency, quantity::dram_latency);
  // Caches still serve part of the smaller footprints, so only the larger half counts.
  return renamed(latency_of(curve, {larger_half(curve, last.plateau), last.shoulder}),
                 quantity::dram_latency);
}

/// L2 and DRAM, if the first of `steps` is L2.
Estimates outer_levels(const CleanCurve& curve, std::span<const Step> steps) {
  Estimates estimates{
      renamed(steps.front().latency, quantity::l2_latency),
      on_any_pages(renamed(steps.front().end, quantity::l2_capacity), SourceKind::imported)};
  if (steps.size() > 2 &&
      last_bytes(curve, steps[1]) <= far_half_reach * last_bytes(curve, steps[0]))
    estimates.push_back(renamed(steps[1].latency, quantity::l2_far_latency));
  estimates.push_back(dram_latency_of(curve, steps));
  return estimates;
}

/// A cache can serve no larger a share of a walk than it holds of it. So if the curve is below that
/// mixture of `first` and `next`, a level lies between them.
bool hides_a_level(const CleanCurve& curve, const Step& first, const Step& next) {
  // Without a clear onset, only a short ramp rules that out.
  if (first.end.value == Value{} &&
      curve.points[next.plateau.first].footprint_bytes > 2 * last_bytes(curve, first))
    return true;
  const double from = first.shoulder.cycles;
  const double to =
      next.shoulder.lag > 0 ? next.shoulder.cycles : curve.rising[next.plateau.first].cycles;
  // What the cache holds, by the last point that fits and by the hits at the next.
  const MeanPoint& foot = curve.rising[first.plateau.last + 1];
  const double held =
      most_beyond_onset *
      std::max(last_bytes(curve, first), foot.footprint_bytes * (to - foot.cycles) / (to - from));
  const double reached_bytes = curve.first_stray_at(to, last_bytes(curve, first));
  return std::ranges::any_of(points_of(curve.rising, {first.plateau.last, next.plateau.first}),
                             [&](const MeanPoint& p) {
                               return p.footprint_bytes < reached_bytes &&
                                      ((1 + most_drift) * p.cycles) + p.deviation <
                                          std::lerp(to, from, held / p.footprint_bytes);
                             });
}

/// Every level, if the first of `steps` is L1. `ramp` has its misses, if they could be counted.
Estimates levels_from_l1(const CleanCurve& curve, std::span<const Step> steps,
                         const std::optional<Ramp>& ramp) {
  const Step& l1 = steps.front();
  const bool has_l2 =
      steps.size() > 1 && l1.latency.status == Status::ok && !hides_a_level(curve, l1, steps[1]);
  const auto no_l2 = [&](const Quantity& quantity) {
    return undetermined(new_estimate(quantity),
                        steps.size() > 1
                            ? "a level that never flattens may lie before the second plateau"
                            : "no plateau follows the first ramp");
  };
  Estimates estimates{renamed(l1.latency, quantity::l1_latency),
                      renamed(l1.end, quantity::l1_capacity), no_l2(quantity::l1_half_miss)};
  if (ramp)
    estimates.back() = counted_half_miss(*ramp);
  else if (has_l2 && !steps[1].mixed)
    estimates.back() = half_miss_between(curve, l1, steps[1]);
  append(estimates,
         has_l2 ? outer_levels(curve, steps.subspan(1)) : Estimates{no_l2(quantity::l2_latency)});
  return estimates;
}

/// Why `means`, whose first level in `curve` is `first`, cannot be read; or nothing.
std::string fault_in(std::span<const MeanPoint> means, const CleanCurve& curve, const Step& first) {
  const MeanPoint& last = curve.points[first.plateau.last];
  const double level = first.shoulder.cycles;
  const auto is_below = [&](const MeanPoint& p) { return next_level * p.cycles < level; };
  const auto start = means.first(count_up_to(means, last.footprint_bytes));
  const auto astray = std::ranges::count_if(
      start, [&](const MeanPoint& p) { return is_below(p) || p.cycles > next_level * level; });
  const auto fallen = std::ranges::count_if(means.subspan(start.size()), is_below);
  if (first.plateau.last < 2 || 10 * fallen > std::ssize(means))
    return "the curve does not start with a plateau from which it rises";
  if (curve.points[first.plateau.last / 2].deviation > most_scatter * level ||
      static_cast<double>(astray) > most_astray * static_cast<double>(start.size()))
    return "the start of the curve is too noisy to be a plateau; average more runs of each size";
  if (means[std::min(start.size(), means.size() - 1)].footprint_bytes <= least_cache_bytes)
    return "the first plateau ends within 1 KiB; if the sizes are not in bytes, name their unit "
           "with --size-unit, or in the header, as in Size (KB)";
  if (level > most_l1_cycles && means.front().footprint_bytes <= most_l1_bytes)
    return "even the smallest footprint takes " + in_tenths(level) +
           " cycles, which no cache does; if each row is a total, divide it by its fetches";
  return "";
}

/// For a curve that cannot be read.
Estimates none_because(const std::string& reason, std::optional<Level> first_level) {
  Estimates estimates{new_estimate(quantity::plateau_latency, Labels{key::plateau(1)}),
                      new_estimate(quantity::plateau_end, Labels{key::plateau(1)})};
  if (first_level == Level::l1)
    estimates.insert(estimates.begin(),
                     {new_estimate(quantity::l1_latency), new_estimate(quantity::l1_capacity)});
  if (first_level == Level::l2)
    estimates.insert(estimates.begin(),
                     {new_estimate(quantity::l2_latency), new_estimate(quantity::l2_capacity)});
  for (Estimate& estimate : estimates) estimate = undetermined(estimate, reason);
  return estimates;
}

/// The latency and the end of every plateau, numbered from 1.
Estimates numbered(const CleanCurve& curve, std::span<const Step> steps) {
  Estimates estimates;
  for (const Step& step : steps)
    for (const Step& part : cut_at_jumps(curve, step)) append(estimates, {part.latency, part.end});
  for (std::uint32_t i = 0; i < estimates.size(); ++i)
    estimates[i].given = {key::plateau(1 + (i / 2))};
  return estimates;
}

}  // namespace

Estimates estimate_from_curve(const std::vector<CurvePoint>& curve,
                              std::optional<Level> first_level) {
  const std::vector<MeanPoint> means = means_of(curve);
  const bool starts_in_l1 = means.front().footprint_bytes <= most_l1_bytes;
  const auto give_up = [&](const std::string& reason) {
    return none_because(reason, first_level || !starts_in_l1 ? first_level : Level::l1);
  };
  if (curve.size() < least_points)
    return give_up("the curve has fewer than " + std::to_string(least_points) + " footprints");
  if (has_sparse_fetches(curve))
    return give_up("single fetches are too few to count; give " + std::to_string(least_fetches) +
                   " or more for each footprint");
  const CleanCurve clean = cleaned(means);
  std::vector<Step> steps = steps_of(clean);
  const std::string fault =
      steps.empty() ? "the curve has too many steps" : fault_in(means, clean, steps.front());
  if (!fault.empty()) return give_up(fault);

  for (std::size_t i = 0; i < steps.size(); ++i) {
    const CurvePoint& last = curve[clean.points[steps[i].plateau.last].evidence.front()];
    steps[i].end = allowing_for_sampling(steps[i].end, last.cycles.size());
    if (i > 0) unmix(steps[i], steps[i - 1].shoulder.cycles, clean.points, curve);
  }
  // Single fetches show the first miss, long before it shows in their mean.
  const std::optional<Ramp> ramp = counted_ramp(curve);
  Step& first = steps.front();
  if (ramp)
    first.end =
        allowing_for_sampling(find_onset(new_estimate(quantity::plateau_end), *ramp), *ramp);
  const double reach =
      first.end.value == Value{} ? last_bytes(clean, first) : number_in(first.end.value);
  if (!first_level && starts_in_l1 && reach <= (first.plateau.left ? 1 : 2) * most_l1_bytes)
    first_level = Level::l1;

  Estimates estimates;
  if (first_level)
    estimates =
        first_level == Level::l1 ? levels_from_l1(clean, steps, ramp) : outer_levels(clean, steps);
  append(estimates, numbered(clean, steps));
  return estimates;
}

}  // namespace texprobe
