#include "analysis/modes.hpp"
#include "analysis/bins.hpp"

namespace texprobe {

namespace {

/// A mode is taken to span these quantiles, so a tenth of it may be strays on either side.
constexpr double mode_edge = 0.1;

/// The next level out is slower by far more than this on every known GPU, and bank conflicts and
/// queueing within one level stay under it.
constexpr double least_slowdown = 1.1;

/// Trimming this much at each end drops outliers, and keeps both of DRAM's near and far modes.
constexpr double latency_trim = 0.05;

/// The calibration of the timer is good to a cycle, since the clock counts nothing finer.
constexpr double timer_margin_cycles = 1;

}  // namespace

std::optional<std::uint32_t> split_between(const Histogram& fast, const Histogram& slow) {
  if (fast.empty() || slow.empty()) return std::nullopt;
  const double fast_from = quantile(fast, mode_edge);
  const double fast_to = quantile(fast, 1 - mode_edge);
  const double slow_from = quantile(slow, mode_edge);
  // A gap as wide as the fast mode leaves the midpoint 2.5 deviations from a normal mode's centre.
  if (slow_from - fast_to <= fast_to - fast_from || slow_from < least_slowdown * fast_to)
    return std::nullopt;
  return static_cast<std::uint32_t>((fast_to + slow_from) / 2);
}

StrayShare strays_among(const Histogram& hits, std::uint32_t threshold_cycles) {
  const std::uint64_t slow = count_above(hits, threshold_cycles);
  if (slow == 0) return {};
  return {static_cast<double>(slow) / static_cast<double>(total(hits)),
          share_interval(slow, total(hits))};
}

double binning_margin(const Histogram& fetches) {
  constexpr std::uint32_t many_bins = 4;
  const std::uint32_t first = bin_of(quantile(fetches, latency_trim));
  const std::uint32_t last = bin_of(quantile(fetches, 1 - latency_trim));
  if (last < exact_bins || last - first >= many_bins) return 0;
  return (cycles_of_bin(last + 1) - cycles_of_bin(last)) / 2.0;
}

Estimate with_latency(Estimate estimate, const Histogram& with_strays, double timer_cycles,
                      const StrayShare& strays) {
  // Strays only add time, so they are among the slowest.
  const Histogram fetches = without_slowest(with_strays, strays.share);
  const Interval interval{
      trimmed_mean_interval(without_slowest(with_strays, strays.interval.high), latency_trim).low,
      trimmed_mean_interval(without_slowest(with_strays, strays.interval.low), latency_trim).high};
  const double margin = timer_margin_cycles + binning_margin(fetches);
  estimate.details.emplace_back("timer_cycles", rounded(timer_cycles, 1));
  return found(estimate, rounded(trimmed_mean(fetches, latency_trim) - timer_cycles, 1),
               {rounded(interval.low - timer_cycles - margin, 1),
                rounded(interval.high - timer_cycles + margin, 1)});
}

}  // namespace texprobe
