#include <algorithm>

#include "cache/shapes.hpp"
#include "cache/steps.hpp"

namespace texprobe::studies {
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
  campaign.measure(Sweep::sector_map, std::vector{e});
}

void study_sector(Campaign& campaign, const Axes& axes) {
  for (const Subject& subject :
       subjects_of(axes, {Path::tex1d, Path::pitch2d, Path::array2d, Path::array3d})) {
    if (const auto sector = measure_sector(campaign, subject))
      measure_map(campaign, subject, *sector);
  }
}

}  // namespace

Chase paired(Chase base, std::size_t axis, std::uint32_t distance) {
  base.partner[axis] = distance;
  base.stride[axis] = 2 * distance;
  return base;
}

std::optional<Coord> measure_sector(Campaign& campaign, const Subject& subject) {
  measure_references(campaign, subject);
  Chase cold = campaign.on(subject);
  cold.footprint_bytes = std::min(scatter_bytes, largest_footprint(campaign, subject));
  cold.walk = Walk::random;
  cold.places = pairs;
  cold.timed_fetches = 2 * pairs;
  // The nearest pair runs even if it cannot be read, so that the findings say why.
  std::vector<Chase> batch{paired(cold, 0, link_texels(subject.texel_bytes))};
  for (bool more = true; more; batch.clear()) {
    const auto reaches = analysis::sector_reach(campaign.recording(), subject);
    for (std::size_t axis = 0; axis < reaches.size(); ++axis)
      if (reaches[axis].distance <= furthest_texels)
        batch.push_back(paired(cold, axis, reaches[axis].distance));
    more = campaign.measure(Sweep::sector, batch);
  }
  return analysis::shape_in(analysis::estimate_sector(campaign.recording(), subject));
}

Study study_of(Parts<Probe::sector> /*parts*/) {
  return {"What does one miss bring in, along x, y and z?",
          "--path pitch2d,array3d --texel-bytes 1,4",
          {},
          study_sector,
          all_of<Path>(),
          {1, 2, 4, 8, 16},
          {Path::constant}};
}

}  // namespace texprobe::studies
