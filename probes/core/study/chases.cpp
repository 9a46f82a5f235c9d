#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>

#include "probes/core/estimate/runs.hpp"
#include "probes/core/experiment/route.hpp"
#include "probes/core/study/chases.hpp"

namespace texprobe {

namespace {

/// A footprint that every L1 holds in every layout.
constexpr std::uint64_t surely_resident_bytes = 256;

/// Enough for a mean to a cycle or so, within one time slice of a shared GPU even from DRAM.
constexpr std::uint32_t latency_fetches = 1024;

/// Several hundred hits, which makes the first fetch and the last negligible.
constexpr std::uint32_t chain_window_cycles = 65536;

/// Eight times the first constant cache of any known GPU, and half of the smallest second one.
constexpr std::uint64_t second_constant_bytes = 16 * kib;

/// Short laps are repeated up to this many fetches, so that one outlier cannot look like a ramp.
constexpr std::uint64_t least_timed_fetches = 512;

}  // namespace

std::uint64_t footprint_for(Level level, const Source& source) {
  return level == Level::dram ? std::bit_ceil(4 * source.l2_bytes)
                              : std::min(8 * mib, std::bit_floor(source.l2_bytes / 4));
}

std::uint64_t largest_footprint(const Campaign& campaign, const Subject& subject) {
  if (!goes_through_l1(subject.path)) return chased_table_bytes(subject.path);
  return volume(campaign.device().max_extent(subject.path, subject.texel_bytes)) *
         subject.texel_bytes;
}

Chase reference(const Campaign& campaign, const Subject& subject, Level level) {
  Chase e = campaign.on(subject);
  e.level = level;
  e.timed_fetches = latency_fetches;
  if (level == Level::l1) {
    e.footprint_bytes = surely_resident_bytes;
    e.warm_fetches = Route{e}.length();
    // With other texel sizes, the untimed chain also pays for putting a link together.
    if (subject.texel_bytes == link_bytes) e.window_cycles = chain_window_cycles;
  } else if (has_own_caches(subject.path)) {
    e.stride[0] = surely_resident_bytes / 2 / link_bytes;
    e.footprint_bytes = second_constant_bytes;
    e.walk = Walk::random;
    e.warm_fetches = Route{e}.length();
    e.window_cycles = chain_window_cycles;
  } else {
    // L2 is flushed before a walk through DRAM, so one that the path's limit shortens still misses.
    e.footprint_bytes =
        std::min(footprint_for(level, campaign.source()), largest_footprint(campaign, subject));
    e.walk = Walk::random;
    e.places = latency_fetches;
  }
  return e;
}

std::vector<Chase> references(const Campaign& campaign, const Subject& subject, Level furthest) {
  std::vector<Chase> batch;
  for (const Level level : all_of<Level>())
    if (level <= std::min(std::max(furthest, Level::l2), furthest_level(subject.path)))
      batch.push_back(reference(campaign, subject, level));
  return batch;
}

void measure_references(Campaign& campaign, const Subject& subject, Level furthest) {
  campaign.measure(latency_sweep, references(campaign, subject, furthest));
}

std::uint32_t warm_lap(const Chase& experiment) {
  // More places than any L1 has lines start cold, as they would be after a lap.
  constexpr std::uint64_t most_resident_bytes = 512 * kib;
  constexpr std::uint64_t most_resident_places = 4096;
  const std::uint64_t places = places_in_footprint(experiment);
  const bool may_fit =
      experiment.footprint_bytes <= most_resident_bytes || places <= most_resident_places;
  return may_fit ? static_cast<std::uint32_t>(places) : 0;
}

const Run* result_of(Campaign& campaign, Sweep sweep, const Chase& e) {
  campaign.measure(sweep, std::vector{e});
  const std::vector<Run>& runs = campaign.recording().runs;
  const Experiment wanted = e;
  for (const Run& run : runs | std::views::reverse)
    if (run.sweep == sweep && run.experiment == wanted && is_quiet(run)) return &run;
  return nullptr;
}

Chase laps_over(Chase base, const Lines& lines, std::uint32_t laps) {
  base.listed = list_text(lines);
  base.places = 0;
  base.timed_fetches = laps * static_cast<std::uint32_t>(lines.size());
  return base;
}

Chase lap_over(Chase base, std::uint64_t places, std::uint64_t laps) {
  base.footprint_bytes = places * place_bytes(base);
  base.warm_fetches = static_cast<std::uint32_t>(std::min<std::uint64_t>(places, UINT32_MAX));
  laps = std::clamp<std::uint64_t>(std::max(laps, (least_timed_fetches + places - 1) / places), 1,
                                   std::max<std::uint64_t>(1, max_timed_fetches / places));
  base.timed_fetches =
      static_cast<std::uint32_t>(std::min<std::uint64_t>(laps * places, max_timed_fetches));
  return base;
}

Chase paired(Chase base, std::size_t axis, std::uint32_t distance) {
  base.partner[axis] = distance;
  base.stride[axis] = 2 * distance;
  return base;
}

std::vector<std::uint64_t> quarter_points(std::uint64_t from, std::uint64_t to) {
  std::vector<std::uint64_t> points;
  for (const double part : {0.25, 0.5, 0.75}) {
    const double ratio = static_cast<double>(to) / static_cast<double>(from);
    const auto point =
        static_cast<std::uint64_t>(std::round(static_cast<double>(from) * std::pow(ratio, part)));
    if (point > from && point < to) points.push_back(point);
  }
  return points;
}

}  // namespace texprobe
