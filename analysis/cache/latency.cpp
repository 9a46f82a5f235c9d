#include <algorithm>
#include <cmath>

#include "estimators.hpp"
#include "warps/cost.hpp"

#include "bins.hpp"
#include "evidence/verdicts.hpp"

namespace texprobe::analysis {
namespace {

/// Trimming this much at each end drops outliers, and keeps both of DRAM's near and far modes.
constexpr double latency_trim = 0.05;

/// The calibration of the timer is good to a cycle, since the clock counts nothing finer.
constexpr double timer_margin_cycles = 1;

/// The compiler orders the few instructions around a fetch differently in the two loops.
constexpr double chain_margin_cycles = 4;
constexpr double chain_margin_share = 0.05;

/// Holds a timed latency to the untimed chain's, which no fault of the timer can touch.
Estimate checked_by_chain(Estimate estimate, const Runs& runs) {
  const std::optional<double> cost = cost_of(runs);
  if (!cost) return estimate;
  const double unpack_cycles = runs.any().measurement().unpack_cycles;
  const double chain = rounded(*cost - unpack_cycles, 1);
  const double timed = std::get<double>(estimate.value);
  estimate.details.emplace_back("chain_cycles", chain);
  estimate.details.emplace_back("unpack_cycles", rounded(unpack_cycles, 1));
  if (std::abs(timed - chain) > std::max(chain_margin_cycles, chain_margin_share * chain))
    return undetermined(estimate, std::string{failed_timer} + in_tenths(timed) +
                                      " cycles for a fetch, but the untimed chain takes " +
                                      in_tenths(chain));
  return found(estimate, timed,
               {std::min(chain, std::get<double>(estimate.low)),
                std::max(chain, std::get<double>(estimate.high))});
}

Estimates estimate_latencies(const IndexedRecording& recording, const Subject& subject,
                             const AnalysisOptions& /*options*/) {
  Estimates estimates;
  for (const auto& [level, latency] : {std::pair{Level::l1, quantity::l1_latency},
                                       {Level::l2, quantity::l2_latency},
                                       {Level::dram, quantity::dram_latency}}) {
    const Runs runs = latency_runs(recording, subject, level);
    if (runs.empty()) continue;
    estimates.push_back(latency_of(new_estimate(latency, subject), recording, runs, level));
  }
  return estimates;
}

}  // namespace

double binning_margin(const Histogram& fetches) {
  constexpr std::uint32_t many_bins = 4;
  const std::uint32_t first = bin_of(quantile(fetches, latency_trim));
  const std::uint32_t last = bin_of(quantile(fetches, 1 - latency_trim));
  if (last < exact_bins || last - first >= many_bins) return 0;
  return (cycles_of_bin(last + 1) - cycles_of_bin(last)) / 2.0;
}

Estimate latency_of(Estimate estimate, const IndexedRecording& recording, const Runs& runs,
                    Level level) {
  cite(estimate, runs);
  const Subject subject = subject_of(runs.any().experiment());
  Histogram fetches = pooled(runs);
  StrayShare strays;
  // Nothing else can answer for shared memory.
  if (subject.path != Path::shared) {
    // Unless the levels differ, nothing shows that the one named is the one that answered.
    const Split split =
        split_after(recording, subject, level == Level::dram ? Level::l2 : Level::l1);
    if (!split.cycles) return inherit_failure(estimate, split.failure);
    // Without the hits that show how many fetches stray, the strays would count as DRAM's time.
    const Split hits = split_after(recording, subject);
    if (!hits.cycles) return inherit_failure(estimate, hits.failure);
    std::erase_if(fetches, [&](const auto& bin) {
      return (bin.first > *split.cycles) == (level == Level::l1);
    });
    if (level != Level::l1) strays = hits.strays;
  }
  if (runs.quiet.empty()) return disturbed(estimate, runs.lost);
  return checked_by_chain(
      with_latency(estimate, fetches, runs.any().measurement().timer_cycles, strays), runs);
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

Estimator estimator_of(Parts<Probe::latency> /*parts*/) {
  return {{Sweep::latency},
          {quantity::l1_latency, quantity::l2_latency, quantity::dram_latency},
          estimate_latencies,
          nullptr,
          // Only a hit is held to the untimed chain, which vouches for the timer.
          {quantity::l1_latency}};
}

}  // namespace texprobe::analysis
