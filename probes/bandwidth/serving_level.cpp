// Whether the level that a rate names is the one that served it.

#include <algorithm>

#include "probes/bandwidth/bandwidth.hpp"
#include "probes/size/size.hpp"
#include "probes/spread/spread.hpp"

namespace texprobe::bandwidth {

namespace {

/// A stream comes back to a line only after all the others, so a cache this much smaller has lost
/// it by then.
constexpr double stream_excess = 4;

/// No GPU has a longer line.
constexpr double longest_line_bytes = 128;

}  // namespace

Estimate held_to_level(Estimate rate, const WholeGpu& e, const Traffic& traffic,
                       const IndexedRecording& recording) {
  if (rate.status != Status::ok) return rate;
  const Subject chased{e.path, link_bytes};
  if (e.level == Level::l1) {
    for (const Path path : {e.path, traffic.rival.value_or(e.path)}) {
      if (latency_runs(recording, {path, link_bytes}, Level::l1).empty()) continue;
      const Split split = split_after(recording, {path, link_bytes});
      if (!split.cycles) return inherit_failure(rate, split.failure);
    }
    return rate;
  }
  // Idle lanes skip lines.
  const double touched =
      std::min(1.0, std::max(longest_line_bytes, 1.0 * traffic.lanes * e.texel_bytes) /
                        (warp_lanes * e.texel_bytes));
  const double bytes = touched * static_cast<double>(e.footprint_bytes);
  const auto too_small = [&](const char* nearer) {
    return undetermined(rate, "this device has no room for a footprint that is served from " +
                                  name_of(e.level) + " and too large for " + nearer);
  };
  if (e.level == Level::l2) {
    const double read_bytes = traffic.read_share * bytes;
    const bool beyond_l1 = read_bytes == 0 ||
                           read_bytes >= stream_excess * size::largest_l1_bytes ||
                           read_bytes >= stream_excess * size::most_l1_bytes(recording, chased, 0);
    return beyond_l1 ? rate : too_small("l1");
  }
  const double share = static_cast<double>(recording.source.l2_bytes) / bytes;
  if (share > 1 / stream_excess) return too_small("l2");
  if (traffic.goes_on && share > 2 * spread::negligible_share)
    rate.low = significant(number_in(rate.low) * (1 - share), 4);
  const std::uint32_t peak_gb_s = recording.source.peak_dram_gb_s;
  if (peak_gb_s == 0 || number_in(rate.low) <= peak_gb_s) return rate;
  return undetermined(rate, "it exceeds the nominal " + std::to_string(peak_gb_s) +
                                " GB/s of DRAM, so a cache served part of it");
}

}  // namespace texprobe::bandwidth
