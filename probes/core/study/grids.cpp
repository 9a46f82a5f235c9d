#include "probes/core/probe.hpp"

#include <algorithm>
#include <bit>

#include "texprobe/detail/lists.hpp"

namespace texprobe {
namespace {

/// L2 can then serve a sixteenth of a stream at most, whatever it evicts.
constexpr std::uint64_t times_l2 = 16;

/// A split L2 may keep a copy of the data in each of its halves. No small one is split, and there
/// the footprint needs all the room that it can get to exceed L1.
std::uint64_t l2_fraction(const Source& source) { return source.l2_bytes < 8 * mib ? 2 : 3; }

/// A source, a destination and the arrays that are kept each take up to one footprint.
constexpr std::uint64_t memory_fraction = 4;

}  // namespace

std::uint64_t whole_gpu_footprint(Level level, const Source& source) {
  if (level == Level::l1) return least_stream_bytes;
  if (level == Level::l2)
    return std::max(2 * least_stream_bytes, std::bit_floor(source.l2_bytes / l2_fraction(source)));
  return std::min({std::max(std::bit_ceil(times_l2 * source.l2_bytes), 256 * mib),
                   std::bit_floor(source.memory_bytes / memory_fraction), max_workload_bytes});
}

Coord even_extent(std::uint64_t texels, std::size_t axes) {
  Coord extent{1, 1, 1};
  while (volume(extent) < texels) {
    const std::size_t open = extent[1] < warp_lanes ? std::min<std::size_t>(axes, 2) : axes;
    *std::min_element(extent.begin(), extent.begin() + open) *= 2;
  }
  return extent;
}

void measure_possible(Campaign& campaign, Sweep sweep, const std::vector<Experiment>& wanted,
                      const Axes& axes) {
  std::vector<Experiment> possible;
  std::vector<std::string> faults;
  for (const Experiment& e : wanted) {
    try {
      e.check(&campaign.device());
      possible.push_back(e);
    } catch (const InputError& error) {
      find_or_add(faults, error.what());
    }
  }
  if (possible.empty() && !faults.empty()) throw InputError(faults.front());
  if (!axes.characterizing && !axes.chosen.empty())
    for (const std::string& fault : faults) campaign.note_limitation("left out: " + fault);
  // A characterization records only part of each grid. With none of it, the replay says what it
  // has.
  const auto lacks = [&](const Experiment& e) { return !campaign.can_measure(e); };
  if (const auto lacking = std::ranges::count_if(possible, lacks);
      lacking > 0 && lacking < std::ssize(possible)) {
    campaign.note_lack(std::to_string(lacking) + " of " + std::to_string(possible.size()) +
                       " experiments");
    std::erase_if(possible, lacks);
  }
  campaign.measure(sweep, possible);
}

}  // namespace texprobe
