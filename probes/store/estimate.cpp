#include "probes/bandwidth/bandwidth.hpp"
#include "probes/store/store.hpp"

namespace texprobe::store {
namespace {

double margin_of(const Stores& e) {
  if (e.order == Order::run || e.order == Order::column) return contended_margin;
  return e.level == Level::l2 ? l2_store_margin : steady_margin;
}

Estimates estimate_stores(const IndexedRecording& recording) {
  const std::string gl = name_of(Target::gl);
  Estimates rates;
  Estimates mappings;
  for (const auto& [e, runs] : launches_in<Stores>(recording, store_sweep)) {
    if (e.kind == Stores::Kind::gl_map) {
      mappings.push_back(
          from_launches(new_estimate(store_map_cost, subject_of(e), gl, e.footprint_bytes), runs,
                        microseconds_a_pass, host_margin));
      continue;
    }
    Estimate rate = new_estimate(store_bandwidth, subject_of(e), e.level, e.order);
    if (e.kind == Stores::Kind::gl_store) rate.given.push_back(target_key(gl));
    rate.details = {{"footprint_bytes", static_cast<double>(e.footprint_bytes)}};
    rates.push_back(bandwidth::held_to_level(from_launches(rate, runs, gb_per_s, margin_of(e)), e,
                                             {.read_share = 0, .goes_on = false}, recording));
  }
  Estimates estimates = rates;
  for (const Estimate& rate : rates) {
    if (key::path.of(rate) != Path::surface) continue;
    if (const auto global = counterpart(rates, rate, rate.name, {key::path(Path::global)}))
      estimates.push_back(ratio(store_surface_gain, rate, *global));
  }
  append(estimates, mappings);
  return estimates;
}

}  // namespace

Estimator estimator() {
  return {{store_sweep},
          {store_bandwidth, store_surface_gain, store_map_cost},
          nullptr,
          estimate_stores};
}

}  // namespace texprobe::store
