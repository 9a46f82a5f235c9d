#include <algorithm>
#include <tuple>

#include "probes/core/estimate/pairs.hpp"
#include "probes/reuse/reuse.hpp"
#include "probes/sector/sector.hpp"

namespace texprobe::reuse {
namespace {

Estimates estimate_reuse(const IndexedRecording& recording, const Subject& subject) {
  const auto points = group_by(select(recording, subject, reuse_sweep), [](const Run& run) {
    return std::tuple{run.measurement.carveout_bytes, run.chase().warps, run.chase().partner_lag};
  });
  if (points.empty()) return {};
  const Split split = split_after(recording, subject);
  const Coord sector = shape_in(sector::finding(recording, subject)).value_or(Coord{});
  Estimates estimates;
  for (const auto& [settings, runs] : points) {
    const auto& [carveout_bytes, warps, distance] = settings;
    Estimate estimate = new_estimate(l1_reuse, subject, warps, distance, carveout_bytes);
    cite(estimate, runs);
    if (!split.cycles) {
      estimates.push_back(inherit_failure(estimate, split.failure));
    } else if (volume(sector) == 1) {
      estimates.push_back(undetermined(estimate, "a sector holds one texel, so no read is nearby"));
    } else if (runs.quiet.empty()) {
      estimates.push_back(disturbed(estimate, runs.lost));
    } else {
      // Half the fetches are first touches, which cannot hit.
      const Histogram fetches = pooled(runs);
      const std::uint64_t rereads = std::max<std::uint64_t>(1, total(fetches) / 2);
      const std::uint64_t hits =
          std::min(rereads, total(fetches) - count_above(fetches, *split.cycles));
      estimates.push_back(with_share(estimate, hits, rereads));
    }
  }
  return estimates;
}

}  // namespace

Estimator estimator() {
  return {
      {reuse_sweep}, {l1_reuse}, estimate_reuse, nullptr, {quantity::l1_sector, quantity::l1_line}};
}

}  // namespace texprobe::reuse
