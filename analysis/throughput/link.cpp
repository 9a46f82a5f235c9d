#include "throughput/launches.hpp"

namespace texprobe::analysis {
namespace {

Estimates estimate_link(const IndexedRecording& recording) {
  Estimates rates;
  for (const auto& [e, runs] : launches_in(recording, Sweep::link)) {
    const Estimate rate = new_estimate(quantity::link_bandwidth, subject_of(e),
                                       e.workload.direction, e.workload.memory, e.footprint_bytes);
    rates.push_back(from_launches(rate, runs, gb_per_s));
  }
  return rates;
}

}  // namespace

Estimator estimator_of(Parts<Probe::link> /*parts*/) {
  return {{Sweep::link}, {quantity::link_bandwidth}, nullptr, estimate_link};
}

}  // namespace texprobe::analysis
