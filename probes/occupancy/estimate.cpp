#include <tuple>

#include "probes/occupancy/occupancy.hpp"
#include "probes/spread/spread.hpp"

namespace texprobe::occupancy {
namespace {

Estimates estimate_costs(const IndexedRecording& recording, const Subject& subject) {
  return spread::costs_among(recording, subject, select(recording, subject, occupancy_sweep));
}

}  // namespace

Estimator estimator() {
  return {{occupancy_sweep},
          {spread::fetch_cost, spread::fetch_latency},
          estimate_costs,
          nullptr,
          {quantity::l1_latency}};
}

}  // namespace texprobe::occupancy
