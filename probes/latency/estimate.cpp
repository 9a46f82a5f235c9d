#include <algorithm>
#include <cmath>

#include "analysis/bins.hpp"
#include "probes/latency/latency.hpp"

namespace texprobe::latency {
namespace {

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
    return spoilt_by(estimate, "the timer reads " + in_tenths(timed) +
                                   " cycles for a fetch, but the untimed chain takes " +
                                   in_tenths(chain));
  return found(estimate, timed,
               {std::min(chain, std::get<double>(estimate.low)),
                std::max(chain, std::get<double>(estimate.high))});
}

Estimates estimate_latencies(const IndexedRecording& recording, const Subject& subject) {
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

Estimate latency_of(Estimate estimate, const IndexedRecording& recording, const Runs& runs,
                    Level level) {
  cite(estimate, runs);
  const Subject subject = subject_of(runs.any().chase());
  Histogram fetches = pooled(runs);
  StrayShare strays;
  // Nothing else can answer for shared memory.
  if (!is_uncached(subject.path)) {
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

Estimator estimator() {
  return {{latency_sweep},
          {quantity::l1_latency, quantity::l2_latency, quantity::dram_latency},
          estimate_latencies,
          nullptr,
          // Only a hit is held to the untimed chain, which vouches for the timer.
          {quantity::l1_latency}};
}

}  // namespace texprobe::latency
