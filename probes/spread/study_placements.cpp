
#include <algorithm>
#include <bit>

#include "probes/core/experiment/route.hpp"
#include "probes/size/size.hpp"
#include "probes/spread/spread.hpp"

namespace texprobe::spread {
namespace {

/// In a tiled layout a warp's row of texels fills only part of each line, so a footprint meant for
/// L1 is this fraction of the capacity, and no more than `most_resident_bytes`.
constexpr std::uint64_t l1_fraction = 4;
constexpr std::uint64_t most_resident_bytes = 16 * kib;

/// Several rounds of the costliest fetches by all warps; a hundred or more of the cheapest.
constexpr std::uint32_t l1_window_cycles = 49152;
constexpr std::uint32_t outer_window_cycles = 98304;

/// Beyond L1 each warp gets this much of the chain to itself. With fetches of 160 cycles or more
/// it never reaches the next warp's, whose lines may still be in L1.
constexpr std::uint32_t places_per_warp = 768;

/// Timed fetches: this many in all, and at least `least_timed_each` by each warp.
constexpr std::uint32_t timed_in_all = 128;
constexpr std::uint32_t least_timed_each = 16;

/// What one SM fetches during a window is a negligible part of this.
constexpr std::uint64_t most_needed_bytes = 256 * mib;

/// Where a footprint given without a level is taken to lie. The analysis checks it.
Level level_of(Campaign& campaign, const Subject& subject, std::uint64_t footprint_bytes) {
  if (footprint_bytes <= size::measure_capacity(campaign, subject).value_or(most_resident_bytes))
    return Level::l1;
  return footprint_bytes <= campaign.source().l2_bytes ? Level::l2 : Level::dram;
}

/// A cache serves its part of a random walk, so the footprint must dwarf the nearer level.
std::uint64_t outer_footprint(Campaign& campaign, const Subject& subject, Level level) {
  constexpr auto times = static_cast<std::uint64_t>(1 / negligible_share);
  const std::uint64_t l2_bytes = campaign.source().l2_bytes;
  const std::uint64_t usual = footprint_for(level, campaign.source());
  if (level == Level::dram) {
    return std::min(std::max(usual, std::min(std::bit_ceil(times * l2_bytes), most_needed_bytes)),
                    largest_footprint(campaign, subject));
  }
  const std::uint64_t l1_bytes = size::capacity_if_known(campaign, subject).value_or(0);
  const std::uint64_t room = l2_bytes * 2 / 3 / (64 * kib) * (64 * kib);
  return std::max(usual, std::min(std::bit_ceil(times * l1_bytes), room));
}

std::uint64_t usual_footprint(Campaign& campaign, const Subject& subject, Level level) {
  if (level != Level::l1) return outer_footprint(campaign, subject, level);
  const std::uint64_t capacity =
      size::measure_capacity(campaign, subject).value_or(l1_fraction * most_resident_bytes);
  // A column of narrow texels takes as many lines as one of 4-byte texels.
  return std::max(std::min(std::bit_floor(capacity / l1_fraction), most_resident_bytes) /
                      link_texels(subject.texel_bytes),
                  std::uint64_t{2} * warp_lanes * std::max(link_bytes, subject.texel_bytes));
}

/// The levels and footprints that `axes` ask for.
std::vector<std::pair<Level, std::uint64_t>> levels_and_footprints(
    Campaign& campaign, const Subject& subject, const Axes& axes,
    const std::vector<Level>& usual_levels) {
  std::vector<std::pair<Level, std::uint64_t>> wanted;
  for (const std::uint64_t footprint : axes.of(setting::footprint)) {
    if (!axes.has(setting::level))
      wanted.emplace_back(level_of(campaign, subject, footprint), footprint);
    for (const Level level : axes.of(setting::level)) wanted.emplace_back(level, footprint);
  }
  if (!wanted.empty()) return wanted;
  for (const Level level : axes.of(setting::level, usual_levels))
    wanted.emplace_back(level, usual_footprint(campaign, subject, level));
  return wanted;
}

}  // namespace

std::vector<Chase> placements_of(Campaign& campaign, const Axes& axes,
                                 const std::vector<Level>& usual_levels) {
  const Axis furthest = std::ranges::max(axes.of(setting::axis, {Axis::x}));
  const std::vector<Subject> subjects = subjects_of(
      axes, {std::array{Path::tex1d, Path::array2d, Path::array3d}.at(index_of(furthest))});
  if (std::ranges::none_of(subjects,
                           [&](const Subject& s) { return index_of(furthest) < axes_of(s.path); }))
    throw InputError("--axis " + name_of(furthest) + " does not exist on " +
                     name_of(subjects.front().path));
  std::vector<Chase> placements;
  for (const Subject& subject : subjects) {
    Chase e = campaign.on(subject);
    e.spread = warp_lanes;
    e.stride = {1, 1, 1};
    check_lanes(e);
    e.walk = Walk::random;
    for (const auto& [level, footprint] :
         levels_and_footprints(campaign, subject, axes, usual_levels)) {
      e.level = level;
      e.footprint_bytes = footprint;
      // Where an SM has two L1s, the warps cannot share out the warming of one.
      const bool own_lap = level == Level::l1 && campaign.source().split_l1;
      e.warm_fetches = own_lap ? static_cast<std::uint32_t>(places_in_footprint(e)) : 0;
      measure_references(campaign, subject, level == Level::l1 ? Level::l2 : Level::dram);
      if (level == Level::l2) size::capacity_if_known(campaign, subject);
      for (const std::uint32_t carveout : carveouts_of(axes, campaign.source())) {
        e.carveout_bytes = carveout;
        placements.push_back(e);
      }
    }
  }
  return placements;
}

std::vector<Axis> directions_of(const Axes& axes, const std::vector<Axis>& usual_axes, Path path) {
  std::vector<Axis> directions = axes.of(setting::axis, usual_axes);
  std::erase_if(directions, [&](Axis axis) { return index_of(axis) >= axes_of(path); });
  return directions;
}

Chase spread_out(const Chase& placement, std::uint32_t spread, Axis axis, std::uint32_t warps) {
  Chase e = placement;
  e.spread = spread;
  e.axis = axis;
  e.warps = warps;
  e.timed_fetches = std::max(least_timed_each, timed_in_all / warps);
  if (e.level == Level::l1) {
    // No spread gets more places than the contiguous warp. Between them, the warps warm all.
    e.places =
        static_cast<std::uint32_t>(e.footprint_bytes / e.texel_bytes / warp_lanes / pieces_of(e));
    e.warm_fetches = std::max(e.warm_fetches, (e.places / warps) + 1);
    e.window_cycles = l1_window_cycles;
  } else {
    e.places = places_per_warp * warps;
    e.window_cycles = outer_window_cycles;
  }
  return e;
}

}  // namespace texprobe::spread
