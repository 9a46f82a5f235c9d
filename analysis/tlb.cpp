// L2 serves every fetch of these walks, so their mean rises only as TLBs begin to miss. Whatever it
// evicts, a TLB that reaches R bytes misses the share 1 - R / F of random fetches over F bytes.

#include <algorithm>
#include <cmath>

#include "analysis/tlb.hpp"

namespace texprobe {

namespace {

/// Walks that miss no TLB differ by less than this many cycles, beside chance.
constexpr double least_tlb_rise = 2;

/// A level is fitted up to this many times the footprint at which it shows. The next lies further.
constexpr double fitted_span = 4;

/// A TLB holds whole pages, and a walk takes each line once, so a rise may stray from its ideal
/// shape by this share. The reach and the penalty are no surer than that.
constexpr double most_tlb_misfit = 0.08;

constexpr int reaches_per_doubling = 32;

double missing_share(double reach_bytes, double footprint_bytes) {
  return std::max(0.0, 1 - (reach_bytes / footprint_bytes));
}

struct Rise {
  double reach_bytes = 0;
  double base_cycles = 0;
  double penalty_cycles = 0;
  double squared_error = 0;
};

/// The least squares fit for one reach.
Rise rise_with(double reach_bytes, std::span<const MeanPoint> points) {
  const auto count = static_cast<double>(points.size());
  double mean_share = 0;
  double mean_cycles = 0;
  for (const MeanPoint& p : points) {
    mean_share += missing_share(reach_bytes, p.footprint_bytes) / count;
    mean_cycles += p.cycles / count;
  }
  double shares = 0;
  double products = 0;
  double cycles = 0;
  for (const MeanPoint& p : points) {
    const double share = missing_share(reach_bytes, p.footprint_bytes) - mean_share;
    shares += share * share;
    products += share * (p.cycles - mean_cycles);
    cycles += (p.cycles - mean_cycles) * (p.cycles - mean_cycles);
  }
  const double penalty = products / shares;
  return {reach_bytes, mean_cycles - (penalty * mean_share), penalty,
          std::max(0.0, cycles - (penalty * products))};
}

/// The rises that explain `points`, the best first; none if even that one does not. `noise` is a
/// point's standard deviation.
std::vector<Rise> fitting_rises(std::span<const MeanPoint> points, double noise) {
  std::vector<Rise> rises;
  const double first = std::log2(points.front().footprint_bytes);
  for (int i = 0;; ++i) {
    const double reach = std::exp2(first + (1.0 * i / reaches_per_doubling));
    if (reach >= points[points.size() - 2].footprint_bytes) break;
    rises.push_back(rise_with(reach, points));
  }
  std::ranges::sort(rises, {}, &Rise::squared_error);
  const Rise best = rises.front();
  const double misfit = std::sqrt(best.squared_error / (static_cast<double>(points.size()) - 3));
  if (misfit > std::max(2 * noise, most_tlb_misfit * best.penalty_cycles)) return {};
  // Three deviations, as the scatter is itself known from only a few points.
  const double allowed = best.squared_error + std::pow(3 * std::max(misfit, noise), 2);
  std::erase_if(rises, [&](const Rise& rise) { return rise.squared_error > allowed; });
  return rises;
}

/// How many of `points` come before those that all lie over `rise_cycles` above the first two.
std::size_t count_before_rise(std::span<const MeanPoint> points, double rise_cycles) {
  std::size_t count = points.size();
  while (count > 2 &&
         points[count - 1].cycles > ((points[0].cycles + points[1].cycles) / 2) + rise_cycles)
    --count;
  return count;
}

/// Concludes the two estimates of one level.
Estimates with_rises(const Estimate& reach, const std::vector<Rise>& rises, const Walks& walks) {
  const Rise& best = rises.front();
  const auto [nearest, furthest] = std::ranges::minmax(rises, {}, &Rise::reach_bytes);
  const auto [least, most] = std::ranges::minmax(rises, {}, &Rise::penalty_cycles);
  const double step = 1 + most_tlb_misfit;
  const double margin =
      std::max(1.0, most_tlb_misfit * best.penalty_cycles) + (2 * walks.binning_cycles);
  Estimate penalty = renamed(reach, tlb_penalty);
  if (walks.dram_bytes > 0)
    penalty.details = {
        {"cycles_in_dram_latency",
         rounded(best.penalty_cycles * missing_share(best.reach_bytes, walks.dram_bytes), 1)}};
  return {
      found(reach, std::round(best.reach_bytes),
            {std::floor(nearest.reach_bytes / step), std::ceil(furthest.reach_bytes * step)}),
      found(penalty, rounded(best.penalty_cycles, 1),
            {rounded(least.penalty_cycles - margin, 1), rounded(most.penalty_cycles + margin, 1)})};
}

}  // namespace

Estimates without_penalty(const Estimate& reach) {
  return {reach, inherit_failure(renamed(reach, tlb_penalty), reach)};
}

/// Each level's rise is taken out of `curve`, which leaves the next one's.
Estimates read_levels(const Subject& subject, std::vector<MeanPoint> curve, const Walks& walks) {
  Estimates estimates;
  double least_rise = least_tlb_rise + (4 * walks.noise_cycles);
  std::span rest{curve};
  for (std::uint32_t level = 1;; ++level) {
    Estimate reach = new_estimate(tlb_reach, subject, level);
    const std::size_t flat = count_before_rise(rest, least_rise);
    if (rest.size() < flat + 3) {
      cite_points(reach, rest);
      // A rise that is still too small to show may have started a doubling earlier.
      const double bytes = rest[flat - 1].footprint_bytes / 2;
      append(estimates,
             without_penalty(at_least(
                 reach, bytes, bytes, {},
                 "from " + format_bytes(static_cast<std::uint64_t>(rest.front().footprint_bytes)) +
                     " on, the footprints show no further level, "
                     "and there may be none")));
      return estimates;
    }
    std::size_t end = flat + 3;
    while (end < rest.size() &&
           rest[end].footprint_bytes <= fitted_span * rest[flat].footprint_bytes)
      ++end;
    cite_points(reach, rest.first(end));
    const std::vector<Rise> rises = fitting_rises(rest.first(end), walks.noise_cycles);
    // Without two points before it, a rise fits any smaller reach with a larger penalty.
    if (rises.empty() ||
        std::ranges::min(rises, {}, &Rise::reach_bytes).reach_bytes < rest[1].footprint_bytes) {
      append(estimates,
             without_penalty(undetermined(
                 reach, rises.empty() ? "the latency does not rise as a TLB's misses do"
                                      : "the latency rises from the smallest footprints on")));
      return estimates;
    }
    append(estimates, with_rises(reach, rises, walks));
    least_rise += (2 * most_tlb_misfit * rises.front().penalty_cycles) + (2 * walks.binning_cycles);
    rest = rest.subspan(end - 2);
    for (MeanPoint& p : rest)
      p.cycles -= rises.front().penalty_cycles *
                  missing_share(rises.front().reach_bytes, p.footprint_bytes);
  }
}

}  // namespace texprobe
