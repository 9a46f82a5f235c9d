#include <algorithm>

#include "probes/core/estimate/pairs.hpp"
#include "probes/sector/sector.hpp"

namespace texprobe::sector {
namespace {

/// So few pairs in so much memory seldom share a sector by chance.
constexpr std::uint32_t pairs = 32;
constexpr std::uint64_t scatter_bytes = 2 * mib;

/// The search along an axis gives up beyond this many texels, which is four times any known sector.
constexpr std::uint32_t furthest_texels = 1024;

/// The map shows at least this many rows, so that it looks like the image that it is.
constexpr std::uint32_t least_map_rows = 4;

/// Times every texel of a box twice the sector's size, each after its own cold corner.
void measure_map(Campaign& campaign, const Subject& subject, const Coord& sector) {
  Chase e = campaign.on(subject);
  e.neighbours = sector;
  for (std::size_t axis = 0; axis < axes_of(subject.path); ++axis) e.neighbours[axis] *= 2;
  if (axes_of(subject.path) > 1) e.neighbours[1] = std::max(e.neighbours[1], least_map_rows);
  const std::uint64_t others = (volume(e.neighbours) / link_texels(subject.texel_bytes)) - 1;
  if (2 * others > max_ordered_samples) return;
  e.stride = e.neighbours;
  e.footprint_bytes = others * place_bytes(e);
  e.timed_fetches = static_cast<std::uint32_t>(2 * others);
  e.keep = Keep::ordered;
  campaign.measure(sector_map_sweep, std::vector{e});
}

void study_sector(Campaign& campaign, const Axes& axes) {
  for (const Subject& subject :
       subjects_of(axes, {Path::tex1d, Path::pitch2d, Path::array2d, Path::array3d})) {
    if (const auto sector = measure(campaign, subject)) measure_map(campaign, subject, *sector);
  }
}

}  // namespace

std::optional<Coord> measure(Campaign& campaign, const Subject& subject) {
  measure_references(campaign, subject);
  Chase cold = campaign.on(subject);
  cold.footprint_bytes = std::min(scatter_bytes, largest_footprint(campaign, subject));
  cold.walk = Walk::random;
  cold.places = pairs;
  cold.timed_fetches = 2 * pairs;
  // The nearest pair runs even if it cannot be read, so that the findings say why.
  std::vector<Chase> batch{paired(cold, 0, link_texels(subject.texel_bytes))};
  for (bool more = true; more; batch.clear()) {
    const auto reaches = sector_reach(campaign.recording(), subject);
    for (std::size_t axis = 0; axis < reaches.size(); ++axis)
      if (reaches[axis].distance <= furthest_texels)
        batch.push_back(paired(cold, axis, reaches[axis].distance));
    more = campaign.measure(sector_sweep, batch);
  }
  return shape_in(finding(campaign.recording(), subject));
}

Study study() {
  return {"What does one miss bring in, along x, y and z?",
          "--path pitch2d,array3d --texel-bytes 1,4",
          {},
          study_sector,
          all_of<Path>(),
          {1, 2, 4, 8, 16},
          {Path::constant}};
}

}  // namespace texprobe::sector
