#include <algorithm>
#include <bit>

#include "cache/steps.hpp"
#include "route.hpp"

namespace texprobe::studies {
namespace {

/// A footprint that every L1 holds in every layout.
constexpr std::uint64_t surely_resident_bytes = 256;

/// Enough for a mean to a cycle or so, within one time slice of a shared GPU even from DRAM.
constexpr std::uint32_t latency_fetches = 1024;

/// Several hundred hits, which makes the first fetch and the last negligible.
constexpr std::uint32_t chain_window_cycles = 65536;

/// Eight times the first constant cache of any known GPU, and half of the smallest second one.
constexpr std::uint64_t second_constant_bytes = 16 * kib;

std::vector<Chase> references(const Campaign& campaign, const Subject& subject, Level furthest) {
  std::vector<Chase> batch;
  for (const Level level : all_of<Level>())
    if (level <= std::min(std::max(furthest, Level::l2), furthest_level(subject.path)))
      batch.push_back(reference(campaign, subject, level));
  return batch;
}

/// One lane's latency wherever the axes say. No estimate rests on it, as no level is implied.
void measure_custom_points(Campaign& campaign, const Subject& subject, const Axes& axes) {
  Chase e = campaign.on(subject);
  e.stride = measure_line(campaign, subject);
  e.level = Level::l2;
  e.timed_fetches = latency_fetches;
  std::vector<Chase> batch;
  for (const std::uint32_t stride : strides_of(axes, subject.texel_bytes, {e.stride[0]})) {
    e.stride[0] = stride;
    for (const std::uint64_t footprint : axes.of(setting::footprint, {16 * kib})) {
      e.footprint_bytes = footprint;
      e.warm_fetches = warm_lap(e);
      for (const std::uint32_t carveout : carveouts_of(axes, campaign.source())) {
        e.carveout_bytes = carveout;
        for (const std::uint32_t warps : warps_of(axes, {1}, campaign.source())) {
          e.warps = warps;
          for (const Walk walk : axes.of(setting::walk, {Walk::random})) {
            e.walk = walk;
            batch.push_back(e);
          }
        }
      }
    }
  }
  campaign.measure(Sweep::custom, batch);
}

void study_latency(Campaign& campaign, const Axes& axes) {
  const bool custom = axes.has(setting::footprint) || axes.has(setting::stride) ||
                      axes.has(setting::walk) || axes.has(setting::warps) ||
                      axes.has(setting::carveout);
  if (custom && axes.has(setting::level))
    throw InputError("--level picks its own footprint and walk here; drop it, or the other axes");
  if (custom && axes.broken_timer)
    throw InputError("--broken-timer times the three levels; drop the other axes");
  for (const Subject& subject :
       subjects_of(axes, custom ? std::vector{Path::tex1d} : all_of<Path>())) {
    const Level furthest = std::ranges::max(axes.of(setting::level, {Level::dram}));
    demand(!axes.has(setting::level) || furthest <= furthest_level(subject.path),
           "--path " + name_of(subject.path) + " has no --level " + name_of(furthest));
    demand(!custom || subject.path != Path::shared,
           "shared memory is no cache, so only `probe spread` varies how it is read");
    std::vector<Chase> batch = references(campaign, subject, furthest);
    for (Chase& e : batch) e.broken_timer = axes.broken_timer;
    campaign.measure(Sweep::latency, batch);
    if (custom) measure_custom_points(campaign, subject, axes);
  }
}

}  // namespace

Chase reference(const Campaign& campaign, const Subject& subject, Level level) {
  Chase e = campaign.on(subject);
  e.level = level;
  e.timed_fetches = latency_fetches;
  if (level == Level::l1) {
    e.footprint_bytes = surely_resident_bytes;
    e.warm_fetches = Route{e}.length();
    // With other texel sizes, the untimed chain also pays for putting a link together.
    if (subject.texel_bytes == link_bytes) e.window_cycles = chain_window_cycles;
  } else if (subject.path == Path::constant) {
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

std::uint64_t footprint_for(Level level, const Source& source) {
  return level == Level::dram ? std::bit_ceil(4 * source.l2_bytes)
                              : std::min(8 * mib, std::bit_floor(source.l2_bytes / 4));
}

std::uint64_t largest_footprint(const Campaign& campaign, const Subject& subject) {
  if (!goes_through_l1(subject.path)) return chased_table_bytes(subject.path);
  return volume(campaign.device().max_extent(subject.path, subject.texel_bytes)) *
         subject.texel_bytes;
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

void measure_references(Campaign& campaign, const Subject& subject, Level furthest) {
  campaign.measure(Sweep::latency, references(campaign, subject, furthest));
}

void measure_references_if_known(Campaign& campaign, const Subject& subject) {
  const std::vector<Chase> batch = references(campaign, subject, Level::l2);
  if (std::ranges::all_of(batch, [&](const Chase& e) { return campaign.device().can_answer(e); }))
    campaign.measure(Sweep::latency, batch);
}

Study study_of(Parts<Probe::latency> /*parts*/) {
  return {"What does one fetch cost from L1, L2 and DRAM?",
          "--path global,tex1d --level l1",
          {setting::level, setting::footprint, setting::stride, setting::walk, setting::warps,
           setting::carveout},
          study_latency,
          all_of<Path>(),
          {link_bytes},
          {Path::constant, Path::shared}};
}

}  // namespace texprobe::studies
