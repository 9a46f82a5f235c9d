#include <tuple>

#include "estimators.hpp"
#include "modes.hpp"
#include "ramp.hpp"
#include "shapes.hpp"
#include "verdicts.hpp"

namespace texprobe::analysis {

Estimates estimate_capacities(const Recording& recording, const Subject& subject) {
  const auto groups = group_by(select(recording, subject, Sweep::size), [](const Run& run) {
    return std::tuple{run.measurement.carveout_bytes, run.experiment.stride, run.experiment.walk};
  });
  if (groups.empty()) return {};
  const Split split = split_after(recording, subject);
  const Coord cell = dense_stride(recording, subject);
  Estimates estimates;
  for (const auto& [key, runs] : groups) {
    const auto& [carveout_bytes, stride, walk] = key;
    Labels given{{"carveout_bytes", number(carveout_bytes)}};
    if (stride != cell) given.emplace_back("stride", number(stride[0]));
    if (walk != Walk::sequential) given.emplace_back("walk", name_of(walk));
    const Estimate capacity = about("l1.capacity", subject, "bytes", given);
    const Estimate half_miss = about("l1.half_miss", subject, "bytes", given);
    if (!split.cycles) {
      estimates.insert(estimates.end(),
                       {lacking(capacity, split.failure), lacking(half_miss, split.failure)});
      continue;
    }
    const Ramp ramp = ramp_of(runs, *split.cycles);
    estimates.push_back(unless_lost(find_onset(capacity, ramp), runs));
    estimates.push_back(unless_lost(find_half_miss(half_miss, ramp), runs));
  }
  return estimates;
}

Estimate dense_capacity(const Recording& recording, const Subject& subject) {
  for (const Estimate& estimate : estimate_capacities(recording, subject)) {
    if (label(estimate.given, "stride") == Value{} && label(estimate.given, "walk") == Value{})
      return estimate;
  }
  return undetermined({}, "the recording lacks the size sweep");
}

}  // namespace texprobe::analysis
