#include "probes/bandwidth/bandwidth.hpp"
#include "probes/staging/staging.hpp"

namespace texprobe::staging {
namespace {

Estimates estimate_staging(const IndexedRecording& recording) {
  Estimates rates;
  for (const auto& [e, runs] : launches_in<Staging>(recording, staging_sweep)) {
    const Estimate rate =
        new_estimate(staging_bandwidth, subject_of(e), e.method, e.level, e.stride[0]);
    rates.push_back(bandwidth::held_to_level(
        from_launches(rate, runs, gb_per_s, e.level == Level::l2 ? l2_store_margin : steady_margin),
        e, {}, recording));
  }
  return rates;
}

}  // namespace

Estimator estimator() { return {{staging_sweep}, {staging_bandwidth}, nullptr, estimate_staging}; }

}  // namespace texprobe::staging
