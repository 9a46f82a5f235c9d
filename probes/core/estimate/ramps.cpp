#include <algorithm>

#include "probes/core/estimate/ramps.hpp"
#include "probes/core/experiment/route.hpp"

namespace texprobe {

Ramp ramp_of(const Runs& runs, std::uint32_t threshold_cycles, std::uint64_t unit_bytes) {
  Ramp ramp;
  for (const auto& [footprint, group] :
       group_by(runs, [](const Run& run) { return run.experiment->footprint_bytes; })) {
    const Histogram fetches = pooled(group);
    if (fetches.empty()) continue;
    std::uint64_t misses = count_above(fetches, threshold_cycles);
    // The kernel's own constants can make one line miss in every lap. A line too many makes two.
    if (const Chase& e = group.any().chase(); has_own_caches(e.path))
      misses -= std::min(misses, total(fetches) / places_in_footprint(e));
    ramp.push_back({footprint / unit_bytes, misses, total(fetches), positions_of(group.quiet)});
  }
  return ramp;
}

Estimate unless_lost(Estimate estimate, const Runs& runs, std::uint64_t unit_bytes) {
  const double* const low = std::get_if<double>(&estimate.low);
  const double* const high = std::get_if<double>(&estimate.high);
  std::vector<RunRef> needed;
  for (const RunRef& ref : runs.lost) {
    const std::uint64_t footprint = ref.experiment()->footprint_bytes;
    const std::uint64_t size = footprint / unit_bytes;
    const bool measured_otherwise = std::ranges::any_of(runs.quiet, [&](const RunRef& other) {
      return other.experiment()->footprint_bytes == footprint;
    });
    if (!measured_otherwise && (low == nullptr || static_cast<double>(size) > *low) &&
        (high == nullptr || static_cast<double>(size) < *high)) {
      needed.push_back(ref);
    }
  }
  return needed.empty() ? estimate : disturbed(std::move(estimate), needed);
}

}  // namespace texprobe
