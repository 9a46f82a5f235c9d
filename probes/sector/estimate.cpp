#include <algorithm>

#include "probes/core/estimate/pairs.hpp"
#include "probes/core/experiment/route.hpp"
#include "probes/sector/sector.hpp"

namespace texprobe::sector {
namespace {

/// A cold pair misses once if it shares a sector and twice if not: a share of 0.5 or 1. These
/// limits leave room for outliers, and for two pairs that chance puts in one sector.
constexpr double together_below_share = 0.65;
constexpr double apart_above_share = 0.85;

/// Each texel of the map is timed once, so a few may be outliers.
constexpr double most_map_mismatch = 0.1;

/// The share of the map's texels that contradict a sector of `shape`.
double map_mismatch(const SectorMap& map, const Coord& shape) {
  double wrong = 0;
  for (std::uint32_t z = 0; z < map.box[2]; ++z) {
    for (std::uint32_t y = 0; y < map.box[1]; ++y) {
      for (std::uint32_t x = 0; x < map.box[0]; ++x) {
        const bool inside = x < shape[0] && y < shape[1] && z < shape[2];
        if (map.hits[map.index_of({x, y, z})] != inside) ++wrong;
      }
    }
  }
  return wrong / static_cast<double>(map.hits.size());
}

Estimates estimate_sectors(const IndexedRecording& recording, const Subject& subject) {
  const std::optional<Estimate> sector = finding(recording, subject);
  return sector ? Estimates{*sector} : Estimates{};
}

std::optional<Estimate> work_out_sector(const IndexedRecording& recording, const Subject& subject) {
  const Runs pairs = select(recording, subject, sector_sweep);
  if (pairs.empty()) return std::nullopt;
  Estimate estimate = new_estimate(quantity::l1_sector, subject);
  const std::vector<AxisReach> reaches = sector_reach(recording, subject);
  if (reaches.empty()) return inherit_failure(estimate, split_after(recording, subject).failure);
  estimate = shape_from(estimate, reaches, pairs);
  const std::optional<Coord> shape = shape_in(estimate);
  if (!shape) return estimate;

  if (subject.texel_bytes < link_bytes && (*shape)[0] == link_texels(subject.texel_bytes))
    return undetermined(estimate,
                        "it is no wider than the 4 bytes of one link, which are read together");
  if (const auto map = sector_map(recording, subject)) {
    cite(estimate, select(recording, subject, sector_map_sweep));
    if (map_mismatch(*map, *shape) > most_map_mismatch)
      return undetermined(estimate, "the axes suggest " + format_shape(*shape) +
                                        ", but the map of neighbours is no such box");
  }
  return estimate;
}

}  // namespace

std::vector<AxisReach> sector_reach(const IndexedRecording& recording, const Subject& subject) {
  const std::optional<std::uint32_t> threshold = split_after(recording, subject).cycles;
  if (!threshold) return {};
  return reach_of(select(recording, subject, sector_sweep), subject,
                  {link_texels(subject.texel_bytes), 1, 1},
                  [cycles = *threshold](const Runs& runs) {
                    const double share = miss_share(runs, cycles);
                    if (share < together_below_share) return Pairing::together;
                    return share > apart_above_share ? Pairing::apart : Pairing::unclear;
                  });
}

std::optional<SectorMap> sector_map(const IndexedRecording& recording, const Subject& subject) {
  const Runs maps = filter(select(recording, subject, sector_map_sweep),
                           [](const Run& run) { return run.chase().neighbours != Coord{}; });
  if (maps.quiet.empty()) return std::nullopt;
  const std::optional<std::uint32_t> threshold = split_after(recording, subject).cycles;
  const Chase& experiment = maps.any().chase();
  const std::vector<std::uint32_t>& samples = maps.any().measurement().samples;
  const std::uint32_t link = link_texels(subject.texel_bytes);
  if (!threshold || volume(experiment.neighbours) / link > (samples.size() / 2) + 1)
    return std::nullopt;

  SectorMap map{.box = experiment.neighbours,
                .hits = std::vector<bool>(volume(experiment.neighbours))};
  const auto mark_hit = [&](const Coord& at) {
    std::fill_n(map.hits.begin() + static_cast<std::ptrdiff_t>(map.index_of(at)), link, true);
  };
  mark_hit({});
  const Route route{Chase{experiment}};
  for (std::uint32_t pair = 0; pair < samples.size() / 2; ++pair)
    if (samples[(2 * std::size_t{pair}) + 1] <= *threshold) mark_hit(route.partner(pair));
  return map;
}

std::optional<Estimate> finding(const IndexedRecording& recording, const Subject& subject) {
  return recording.once<work_out_sector>(subject);
}

std::optional<Estimate> without_l1_sector(const Estimate& estimate,
                                          const IndexedRecording& recording,
                                          const Subject& subject) {
  const std::optional<Estimate> sector = finding(recording, subject);
  if (!sector) return undetermined(estimate, "the recording lacks the sector sweep");
  if (sector->status != Status::ok) return inherit_failure(estimate, *sector);
  return std::nullopt;
}

Estimator estimator() {
  return {.sweeps = {sector_map_sweep},
          .answers = {quantity::l1_sector},
          .from_chases = estimate_sectors,
          .other_sweeps = {sector_sweep}};
}

}  // namespace texprobe::sector
