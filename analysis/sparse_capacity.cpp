#include <tuple>

#include "estimators.hpp"
#include "modes.hpp"
#include "ramp.hpp"
#include "verdicts.hpp"

namespace texprobe::analysis {

Estimates estimate_sparse_capacities(const Recording& recording, const Subject& subject) {
  const auto groups = group_by(select(recording, subject, Sweep::sparse), [](const Run& run) {
    return std::tuple{run.measurement.carveout_bytes, run.experiment.stride, run.experiment.walk};
  });
  if (groups.empty()) return {};
  const Split split = split_after(recording, subject);
  Estimates estimates;
  for (const auto& [key, runs] : groups) {
    const auto& [carveout_bytes, stride, walk] = key;
    Estimate estimate =
        about("l1.sparse_capacity", subject, "texels",
              {{"stride", number(stride[0])}, {"carveout_bytes", number(carveout_bytes)}});
    if (walk != Walk::sequential) estimate.given.emplace_back("walk", name_of(walk));
    if (!split.cycles) {
      estimates.push_back(lacking(estimate, split.failure));
      continue;
    }
    const std::uint64_t bytes_each = place_bytes(runs.any().experiment());
    const Ramp ramp = ramp_of(runs, *split.cycles, bytes_each);
    estimates.push_back(
        unless_lost(find_last_within(estimate, ramp, resident_miss_share), runs, bytes_each));
  }
  return estimates;
}

}  // namespace texprobe::analysis
