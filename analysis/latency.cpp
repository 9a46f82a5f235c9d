#include <algorithm>
#include <cmath>

#include "cost.hpp"
#include "estimators.hpp"
#include "latency.hpp"
#include "modes.hpp"
#include "texprobe/detail/bins.hpp"
#include "verdicts.hpp"

namespace texprobe::analysis {
namespace {

/// Trimming this much at each end drops outliers, and keeps both of DRAM's near and far modes.
constexpr double latency_trim = 0.05;

/// The calibration of the timer is good to a cycle, since the clock counts nothing finer.
constexpr double timer_doubt_cycles = 1;

/// The compiler orders the few instructions around a fetch differently in the two loops.
constexpr double chain_doubt_cycles = 4;
constexpr double chain_doubt_share = 0.05;

/// Times in a wide bin stand at its middle. Those errors cancel only if the times span many bins.
double binning_doubt(const Histogram& fetches) {
  constexpr std::uint32_t many_bins = 4;
  const std::uint32_t first = detail::bin_of(quantile(fetches, latency_trim));
  const std::uint32_t last = detail::bin_of(quantile(fetches, 1 - latency_trim));
  if (last < detail::exact_bins || last - first >= many_bins) return 0;
  return (detail::cycles_of(last + 1) - detail::cycles_of(last)) / 2.0;
}

/// Holds a timed latency to the untimed chain's, which no fault of the timer can touch.
Estimate checked_by_chain(Estimate estimate, const Runs& runs) {
  const std::optional<double> cost = cost_of(runs);
  if (!cost) return estimate;
  const double unpack_cycles = runs.any().measurement().unpack_cycles;
  const double chain = rounded(*cost - unpack_cycles, 1);
  const double timed = std::get<double>(estimate.value);
  estimate.details.emplace_back("chain_cycles", chain);
  estimate.details.emplace_back("unpack_cycles", rounded(unpack_cycles, 1));
  if (std::abs(timed - chain) > std::max(chain_doubt_cycles, chain_doubt_share * chain)) {
    return undetermined(estimate, "the timer reads " + figure(timed) +
                                      " cycles for a fetch, but the untimed chain takes " +
                                      figure(chain));
  }
  return found(estimate, timed,
               {std::min(chain, std::get<double>(estimate.low)),
                std::max(chain, std::get<double>(estimate.high))});
}

}  // namespace

Estimate with_latency(Estimate estimate, const Histogram& fetches, double timer_cycles) {
  const Interval interval = trimmed_mean_interval(fetches, latency_trim);
  const double doubt = timer_doubt_cycles + binning_doubt(fetches);
  estimate.details.emplace_back("timer_cycles", rounded(timer_cycles, 1));
  return found(estimate, rounded(trimmed_mean(fetches, latency_trim) - timer_cycles, 1),
               {rounded(interval.low - timer_cycles - doubt, 1),
                rounded(interval.high - timer_cycles + doubt, 1)});
}

Estimates estimate_latencies(const Recording& recording, const Subject& subject) {
  Estimates estimates;
  for (const Level level : all_of<Level>()) {
    const Runs runs = latency_runs(recording, subject, level);
    if (runs.empty()) continue;
    Estimate estimate = about(name_of(level) + ".latency", subject, "cycles");
    cite(estimate, runs);
    // Unless the levels differ, nothing shows that the one named is the one that answered.
    const Split split =
        split_after(recording, subject, level == Level::dram ? Level::l2 : Level::l1);
    if (!split.cycles) {
      estimates.push_back(lacking(estimate, split.failure));
      continue;
    }
    Histogram fetches = pooled(runs);
    std::erase_if(fetches, [&](const auto& bin) {
      return (bin.first > *split.cycles) == (level == Level::l1);
    });
    estimates.push_back(checked_by_chain(
        with_latency(estimate, fetches, runs.any().measurement().timer_cycles), runs));
  }
  return estimates;
}

}  // namespace texprobe::analysis
