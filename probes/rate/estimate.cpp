#include "probes/rate/rate.hpp"

namespace texprobe::rate {
namespace {

Estimates estimate_fetch_rates(const IndexedRecording& recording) {
  const Metric cycles = cycles_per_warp(recording.source.sm_count);
  Estimates rates;
  for (const auto& [e, runs] : launches_in<Fetches>(recording, rate_sweep)) {
    rates.push_back(from_launches(
        new_estimate(fetch_rate, subject_of(e), e.filter, e.level_zero ? Call::lod0 : Call::plain,
                     e.reads),
        runs, [&](const Run& run, double ns) { return warp_lanes / cycles(run, ns); }));
    if (e.kind == Fetches::Kind::format_rate) rates.back().given.push_back(key::format(e.format));
  }
  Estimates estimates = rates;
  for (const Estimate& padded : rates) {
    if (!matches(padded, fetch_rate, {key::texel_bytes(16)}) || key::format.is_in(padded)) continue;
    if (const auto three =
            counterpart(rates, padded, fetch_rate, {key::texel_bytes(4), reads_key(3)})) {
      estimates.push_back(ratio(fetch_padding_gain, padded, *three, 3));
    }
  }
  return estimates;
}

}  // namespace

Estimator estimator() {
  return {{rate_sweep}, {fetch_rate, fetch_padding_gain}, nullptr, estimate_fetch_rates};
}

}  // namespace texprobe::rate
