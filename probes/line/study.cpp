#include <algorithm>

#include "probes/core/estimate/pairs.hpp"
#include "probes/line/line.hpp"
#include "probes/sector/sector.hpp"
#include "probes/size/size.hpp"

namespace texprobe::line {
namespace {

/// The controls are n and 2n scattered texels that miss less and more often than this. Then they
/// differ clearly even in a direct-mapped cache.
constexpr double straddled_share = 0.45;

/// Pairs spread over the sets more evenly than single texels do. So 2n must be clearly too many,
/// and not miss by uneven luck alone: if they miss less than this, n is raised by half.
constexpr double overfull_share = 0.75;

constexpr std::uint32_t first_places = 1024;
constexpr std::uint32_t most_places = 16384;

/// Scattered texels get this much memory each, so that few of them share a line by chance.
constexpr std::uint64_t bytes_per_place = 2 * kib;
constexpr std::uint64_t least_scatter_bytes = 8 * mib;

/// One verdict rests on this many fetches, and on as many scattered texels, in up to `most_seeds`
/// different scatterings.
constexpr std::uint32_t verdict_fetches = 1024;
constexpr std::uint32_t most_seeds = 64;

/// An unclear verdict gets this many repeats of evidence in all.
constexpr std::uint32_t most_repeats = 4;

/// The search along an axis gives up at a line of this many sectors.
constexpr std::uint32_t most_sectors = 32;

/// Where no search is allowed, the line must not show in the strides, so walks take the least
/// sector.
constexpr std::uint32_t fixed_stride_bytes = 32;

/// Adds `repeats` times the evidence for one verdict on `e` to `batch`.
void add_scatterings(std::vector<Chase>& batch, Chase e, std::uint32_t places,
                     std::uint32_t repeats) {
  const std::uint32_t lap = e.partner == Coord{} ? places : 2 * places;
  e.footprint_bytes = std::max(least_scatter_bytes, lap * bytes_per_place);
  if (has_own_caches(e.path)) e.footprint_bytes = chased_table_bytes(e.path);
  e.walk = Walk::random;
  e.places = places;
  e.warm_fetches = lap;
  e.timed_fetches = std::min(lap, verdict_fetches);
  const std::uint32_t seeds = repeats * std::clamp(verdict_fetches / places, 1U, most_seeds);
  for (std::uint32_t i = 0; i < seeds; ++i, ++e.seed) batch.push_back(e);
}

void measure_controls(Campaign& campaign, const Subject& subject, std::uint32_t places,
                      std::uint32_t repeats) {
  std::vector<Chase> batch;
  add_scatterings(batch, campaign.on(subject), places, repeats);
  add_scatterings(batch, campaign.on(subject), 2 * places, repeats);
  campaign.measure(line_sweep, batch);
}

/// A number of scattered texels that mostly fit while twice as many mostly do not.
std::optional<std::uint32_t> find_control(Campaign& campaign, const Subject& subject) {
  for (std::uint32_t places = first_places; places >= 1 && places <= most_places;) {
    measure_controls(campaign, subject, places, 1);
    const auto once = scatter_misses(campaign.recording(), subject, places);
    const auto twice = scatter_misses(campaign.recording(), subject, 2 * places);
    if (!once || !twice) break;
    if (*once <= straddled_share && *twice > straddled_share) {
      if (*twice < overfull_share) places += places / 2;
      measure_controls(campaign, subject, places, 1);
      return places;
    }
    places = *once > straddled_share ? places / 2 : 2 * places;
  }
  return std::nullopt;
}

void measure_pairs(Campaign& campaign, const Subject& subject, const Coord& sector,
                   std::uint32_t places) {
  for (std::uint32_t repeats = 1; repeats <= most_repeats;) {
    std::vector<Chase> batch;
    const auto reaches = line_reach(campaign.recording(), subject);
    bool unclear = false;
    for (std::size_t axis = 0; axis < reaches.size(); ++axis) {
      const auto [distance, pairing] = reaches[axis];
      unclear = unclear || pairing == Pairing::unclear;
      if (pairing == Pairing::apart || distance > most_sectors * sector[axis]) continue;
      add_scatterings(batch, paired(campaign.on(subject), axis, distance), places, repeats);
    }
    if (campaign.measure(line_sweep, batch)) continue;
    if (!unclear) return;
    repeats *= 2;
    measure_controls(campaign, subject, places, std::min(repeats, most_repeats));
  }
}

/// The same distances along x whatever they show, since a search would stop at the answer.
void measure_every_pair(Campaign& campaign, const Subject& subject) {
  measure_references(campaign, subject);
  const std::optional<std::uint32_t> places = find_control(campaign, subject);
  std::vector<Chase> batch;
  for (std::uint32_t bytes = fixed_stride_bytes; bytes <= 512 && places; bytes *= 2)
    add_scatterings(batch, paired(campaign.on(subject), 0, bytes / subject.texel_bytes), *places,
                    1);
  campaign.measure(line_sweep, batch);
}

void study_line(Campaign& campaign, const Axes& axes) {
  for (const Subject& subject : subjects_of(axes, {Path::global, Path::tex1d})) {
    if (!campaign.may_search()) {
      measure_every_pair(campaign, subject);
      continue;
    }
    Chase base = campaign.on(subject);
    base.stride = measure(campaign, subject);
    if (has_own_caches(subject.path) && !axes.has(setting::stride)) continue;
    // Powers of two show which address bits choose the set; odd multiples, whether they are mixed.
    std::vector<std::uint32_t> usual{1, 2, 3, 4, 5, 8, 32, 33};
    for (std::uint32_t& lines : usual) lines *= base.stride[0];
    for (const std::uint32_t carveout : carveouts_of(axes, campaign.source())) {
      base.carveout_bytes = carveout;
      for (const std::uint32_t stride : strides_of(axes, subject.texel_bytes, usual)) {
        Chase sparse = base;
        sparse.stride[0] = stride;
        if (sparse.stride[0] < base.stride[0])
          throw InputError("--stride " + std::to_string(sparse.stride[0]) +
                           " puts several texels in one line of " + name_of(subject.path) +
                           "; use at least " + std::to_string(base.stride[0]));
        size::measure_sparse_capacity(campaign, sparse);
      }
    }
  }
}

}  // namespace

Coord measure(Campaign& campaign, const Subject& subject) {
  if (!campaign.may_search()) {
    measure_references(campaign, subject);
    return {fixed_stride_bytes / subject.texel_bytes, 1, 1};
  }
  const std::optional<Coord> sector = sector::measure(campaign, subject);
  if (!finding(campaign.recording(), subject)) {
    const std::optional<std::uint32_t> places = find_control(campaign, subject);
    if (sector && places) measure_pairs(campaign, subject, *sector, *places);
  }
  return dense_stride(campaign.recording(), subject);
}

Study study() {
  return {"What is evicted together, and how many isolated texels stay?",
          "--path tex1d --stride 64:1024:x2",
          {setting::stride, setting::carveout},
          study_line,
          {Path::global, Path::tex1d},
          {link_bytes},
          {Path::constant}};
}

}  // namespace texprobe::line
