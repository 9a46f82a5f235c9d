#include <algorithm>

#include "probes/line/line.hpp"
#include "probes/sharing/sharing.hpp"
#include "probes/size/size.hpp"

namespace texprobe::sharing {
namespace {

/// The rival reads this many times the capacity. Even random eviction then leaves only 2%.
constexpr std::uint64_t rival_factor = 4;

/// If the capacity is unknown, the control run will show whether this much stays resident.
constexpr std::uint64_t assumed_capacity_bytes = 16 * kib;

void study_sharing(Campaign& campaign, const Axes& axes) {
  const std::vector<Path> linear = paths_where(is_linear);
  for (const Subject& subject : subjects_of(axes, linear)) {
    Chase victim = campaign.on(subject);
    victim.stride = line::measure(campaign, subject);
    const std::uint64_t capacity =
        size::measure_capacity(campaign, subject).value_or(assumed_capacity_bytes);
    const std::uint64_t places = std::max<std::uint64_t>(1, capacity / 2 / place_bytes(victim));
    victim = lap_over(victim, places);
    // A second lap would find the lines back in place.
    victim.timed_fetches = victim.warm_fetches;

    std::vector<Chase> batch;
    for (const Path rival : linear) {
      victim.rival = rival;
      for (const std::uint64_t bytes : {std::uint64_t{0}, rival_factor * capacity}) {
        victim.rival_bytes = static_cast<std::uint32_t>(bytes);
        batch.push_back(victim);
      }
    }
    campaign.measure(sharing_sweep, batch);
  }
}

}  // namespace

Study study() {
  return {"Do texture, ldg and global reads evict each other?",
          "--path tex1d",
          {},
          study_sharing,
          paths_where(is_linear)};
}

}  // namespace texprobe::sharing
