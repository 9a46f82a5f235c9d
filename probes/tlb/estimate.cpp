#include <algorithm>
#include <cmath>

#include "analysis/curves/curves.hpp"
#include "probes/tlb/tlb.hpp"

namespace texprobe::tlb {
namespace {

/// With more strays than this, a mean says more about them than about a TLB.
constexpr double most_tlb_strays = 0.002;

Estimates estimate_tlbs(const IndexedRecording& recording, const Subject& subject) {
  Runs runs = select(recording, subject, tlb_sweep);
  if (runs.empty()) return {};
  const Estimate first = new_estimate(tlb_reach, subject, 1);
  // The walks end where the free memory does.
  if (!runs.quiet.empty())
    std::erase_if(runs.lost,
                  [](const RunRef& ref) { return !ref.measurement().unanswered.empty(); });
  if (!runs.lost.empty()) return without_penalty(disturbed(first, runs.lost));
  if (split_after(recording, subject).strays.share > most_tlb_strays)
    return without_penalty(undetermined(first, "so many hits are slow that a TLB would not show"));

  std::vector<MeanPoint> curve;
  std::vector<double> deviations;
  Walks walks;
  for (const auto& [footprint, group] :
       group_by(runs, [](const Run& run) { return run.experiment->footprint_bytes; })) {
    const Histogram fetches = pooled(group);
    const Interval mean = trimmed_mean_interval(fetches, most_tlb_strays);
    curve.push_back({static_cast<double>(footprint), trimmed_mean(fetches, most_tlb_strays),
                     positions_of(group.quiet)});
    walks.binning_cycles = std::max(walks.binning_cycles, binning_margin(fetches));
    deviations.push_back((mean.high - mean.low) / 2 / z95);
  }
  if (curve.size() < 5) return without_penalty(undetermined(first, "it needs five footprints"));
  const Runs dram = latency_runs(recording, subject, Level::dram);
  if (!dram.empty())
    walks.dram_bytes = static_cast<double>(dram.any().experiment()->footprint_bytes);
  walks.noise_cycles = median(deviations);
  return read_levels(subject, curve, walks);
}

}  // namespace

Estimator estimator() {
  return {.sweeps = {tlb_sweep},
          .answers = {tlb_reach, tlb_penalty},
          .from_chases = estimate_tlbs,
          .premises = {quantity::l2_latency},
          .obstacle = beyond_a_twin};
}

}  // namespace texprobe::tlb
