#include "probes/broadcast/broadcast.hpp"

namespace texprobe::broadcast {
namespace {

Estimates estimate_table_costs(const IndexedRecording& recording) {
  Estimates costs;
  for (const auto& [e, runs] : launches_in<Broadcast>(recording, broadcast_sweep)) {
    costs.push_back(from_launches(new_estimate(table_cost, subject_of(e), e.spread, e.stride[0]),
                                  runs, cycles_per_warp(recording.source.sm_count)));
  }
  return costs;
}

}  // namespace

Estimator estimator() { return {{broadcast_sweep}, {table_cost}, nullptr, estimate_table_costs}; }

}  // namespace texprobe::broadcast
