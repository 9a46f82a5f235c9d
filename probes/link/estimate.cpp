#include "probes/link/link.hpp"

namespace texprobe::link {
namespace {

Estimates estimate_link(const IndexedRecording& recording) {
  Estimates rates;
  for (const auto& [e, runs] : launches_in<HostCopy>(recording, link_sweep)) {
    const Estimate rate =
        new_estimate(link_bandwidth, subject_of(e), e.direction, e.memory, e.footprint_bytes);
    rates.push_back(from_launches(rate, runs, gb_per_s, host_margin));
  }
  return rates;
}

}  // namespace

Estimator estimator() { return {{link_sweep}, {link_bandwidth}, nullptr, estimate_link}; }

}  // namespace texprobe::link
