#include "probes/bandwidth/bandwidth.hpp"

namespace texprobe::bandwidth {
namespace {

auto quantity_of(const Stream& e) {
  if (e.rival) return bandwidth_mixed;
  if (e.kind == Stream::Kind::write) return bandwidth_write;
  return e.kind == Stream::Kind::copy ? bandwidth_copy : bandwidth_read;
}

Estimates estimate_bandwidths(const IndexedRecording& recording) {
  Estimates rates;
  for (const auto& [e, runs] : launches_in<Stream>(recording, bandwidth_sweep)) {
    Estimate rate =
        new_estimate(quantity_of(e), subject_of(e), e.level, e.lanes, e.stride[0], e.offset);
    rate.details = {{"footprint_bytes", static_cast<double>(e.footprint_bytes)}};
    // A copy moves its bytes at both ends, which share its footprint.
    const double ends = e.kind == Stream::Kind::copy ? 2 : 1;
    const bool stores_to_l2 = e.level == Level::l2 && e.kind != Stream::Kind::read;
    rate = from_launches(
        rate, runs, [&](const Run& run, double ns) { return ends * gb_per_s(run, ns); },
        stores_to_l2 ? l2_store_margin : steady_margin);
    const Traffic traffic{e.kind == Stream::Kind::write ? 0 : 1 / ends, e.rival, e.lanes};
    rates.push_back(held_to_level(rate, e, traffic, recording));
  }

  Estimates estimates = rates;
  for (const Estimate& rate : rates) {
    // A linear texture reads the same memory in the same order as the global load does.
    if (key::path.of(rate) != Path::tex1d) continue;
    const auto global = counterpart(rates, rate, bandwidth_read, {key::path(Path::global)});
    const auto texture = counterpart(rates, rate, bandwidth_read, {});
    if (!global || !texture) continue;
    if (matches(rate, bandwidth_read))
      estimates.push_back(ratio(bandwidth_texture_gain, rate, *global));
    if (!matches(rate, bandwidth_mixed)) continue;
    const bool texture_decides = texture->status != Status::ok ||
                                 (global->status == Status::ok && texture->value > global->value);
    estimates.push_back(ratio(bandwidth_mixed_gain, rate, texture_decides ? *texture : *global));
  }
  return estimates;
}

}  // namespace

Estimator estimator() {
  return {{bandwidth_sweep},
          {bandwidth_read, bandwidth_write, bandwidth_copy, bandwidth_mixed, bandwidth_texture_gain,
           bandwidth_mixed_gain},
          nullptr,
          estimate_bandwidths};
}

}  // namespace texprobe::bandwidth
