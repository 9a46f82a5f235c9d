#include "evidence/levels.hpp"
#include "throughput/launches.hpp"

namespace texprobe::analysis {
namespace {

Estimates estimate_staging(const IndexedRecording& recording) {
  Estimates rates;
  for (const auto& [e, runs] : launches_in(recording, Sweep::staging)) {
    const Estimate rate = new_estimate(quantity::staging_bandwidth, subject_of(e),
                                       e.workload.method, e.level, e.stride[0]);
    rates.push_back(held_to_level(from_launches(rate, runs, gb_per_s), e, recording));
  }
  return rates;
}

}  // namespace

Estimator estimator_of(Parts<Probe::staging> /*parts*/) {
  return {{Sweep::staging}, {quantity::staging_bandwidth}, nullptr, estimate_staging};
}

}  // namespace texprobe::analysis
