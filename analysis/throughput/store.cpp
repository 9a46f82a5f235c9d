#include "evidence/levels.hpp"
#include "settings.hpp"
#include "throughput/launches.hpp"

namespace texprobe::analysis {
namespace {

Estimates estimate_stores(const IndexedRecording& recording) {
  const std::string gl = name_of(Target::gl);
  Estimates rates;
  Estimates mappings;
  for (const auto& [e, runs] : launches_in(recording, Sweep::store)) {
    if (e.workload.kernel == Kernel::gl_map) {
      mappings.push_back(from_launches(
          new_estimate(quantity::store_map_cost, subject_of(e), gl, e.footprint_bytes), runs,
          microseconds_a_pass));
      continue;
    }
    Estimate rate =
        new_estimate(quantity::store_bandwidth, subject_of(e), e.level, e.workload.order);
    if (e.workload.kernel == Kernel::gl_store) rate.given.push_back(key::target(gl));
    rate.details = {{"footprint_bytes", static_cast<double>(e.footprint_bytes)}};
    rates.push_back(held_to_level(from_launches(rate, runs, gb_per_s), e, recording));
  }
  Estimates estimates = rates;
  for (const Estimate& rate : rates) {
    if (key::path.of(rate) != Path::surface) continue;
    if (const auto global = counterpart(rates, rate, rate.name, {key::path(Path::global)}))
      estimates.push_back(ratio(quantity::store_surface_gain, rate, *global));
  }
  append(estimates, mappings);
  return estimates;
}

}  // namespace

Estimator estimator_of(Parts<Probe::store> /*parts*/) {
  return {{Sweep::store},
          {quantity::store_bandwidth, quantity::store_surface_gain, quantity::store_map_cost},
          nullptr,
          estimate_stores};
}

}  // namespace texprobe::analysis
