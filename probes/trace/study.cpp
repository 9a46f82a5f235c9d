// Times the user's own fetches, and where their lines crowd into few sets, a padding that parts
// them.

#include <algorithm>
#include <map>

#include "probes/core/estimate/pairs.hpp"
#include "probes/replacement/replacement.hpp"
#include "probes/sector/sector.hpp"
#include "probes/size/size.hpp"
#include "probes/trace/parts.hpp"
#include "probes/trace/share.hpp"
#include "probes/trace/trace.hpp"

namespace texprobe::trace {
namespace {

constexpr std::uint32_t most_padding_lines = 32;

/// Paddings are tried on a sample of this many rows, which is enough to rank them.
constexpr std::size_t rows_for_paddings = 16384;

/// The leads of a sample take about twice as many fetches as its rows.
constexpr std::size_t whole_up_to_samples = 3;

Chase with_image(Chase e) {
  e.footprint_bytes = volume(listed_extent(e)) * e.texel_bytes;
  return e;
}

/// The settings of the trace's lists. A linear path has the image's rows end to end.
Chase image_for(const Campaign& campaign, const Subject& subject, const Texels& given) {
  const Coord& extent = given.extent;
  demand(suits(axes_of(subject.path), axes_in(extent)) || axes_of(subject.path) > axes_in(extent),
         name_of(subject.path) + " cannot read an image of " + format_shape(extent));
  demand(1.0 * extent[0] * extent[1] * extent[2] * subject.texel_bytes < 4.0 * gib,
         "an image of " + format_shape(extent) + " takes 4 GiB or more");
  Chase e = campaign.on(subject);
  e.stride = {1, 1, 1};
  e.keep = Keep::ordered;
  e.image =
      axes_of(subject.path) == 1 ? Coord{static_cast<std::uint32_t>(volume(extent)), 1, 1} : extent;
  return with_image(e);
}

Lines places_of(const Texels& given) {
  const Coord& extent = given.extent;
  Lines places;
  places.reserve(given.rows.size());
  for (const auto& [x, y, z] : given.rows)
    places.push_back(x + (extent[0] * (y + (extent[1] * z))));
  return places;
}

std::vector<Coord> texels_of(const Chase& e) {
  std::vector<Coord> texels;
  texels.reserve(e.timed_fetches);
  for (const std::uint32_t place : fetches_of(e)) texels.push_back(texel_of(e, place));
  return texels;
}

/// The commonest step along `axis` that leaves a line; 0 if there is none.
std::uint32_t usual_step(const std::vector<Chase>& lists, std::size_t axis, std::uint32_t line) {
  std::map<std::uint32_t, std::size_t> counts{{0, 0}};
  for (const Chase& e : lists) {
    const std::vector<Coord> texels = texels_of(e);
    for (std::size_t i = e.lead_fetches + 1; i < texels.size(); ++i) {
      const auto [low, high] = std::minmax(texels[i - 1][axis], texels[i][axis]);
      if (high - low >= line) ++counts[high - low];
    }
  }
  return std::ranges::max_element(counts, {}, [](const auto& c) { return c.second; })->first;
}

/// `e` in the image of `base`, with its padding and its carve-out.
Chase laid_out_as(const Chase& base, Chase e) {
  e.carveout_bytes = base.carveout_bytes;
  e.axis = base.axis;
  e.period = base.period;
  e.padding = base.padding;
  return with_image(e);
}

void measure_lists(Campaign& campaign, const Chase& base, std::vector<Chase> lists) {
  for (Chase& e : lists) e = laid_out_as(base, std::move(e));
  campaign.measure(lists.front().trace_rows == 0 ? trace_sweep : trace_part_sweep, lists);
}

/// Tries paddings on the cache that was found, and returns `plain` with the best, if any helps.
/// `row` is a linear image's.
std::optional<Chase> best_padding(Campaign& campaign, const Chase& plain,
                                  const std::vector<Chase>& sample, std::uint32_t row) {
  const Subject subject = subject_of(plain);
  replacement::measure(campaign, subject);
  const auto cache = replacement::find_cache(campaign.recording(), subject);
  const auto sector = shape_in(sector::finding(campaign.recording(), subject));
  if (!cache || !cache->design || !sector) return std::nullopt;
  const auto share_of = [&](const Chase& e) {
    double sum = 0;
    for (const Chase& list : sample)
      sum += replacement::predicted_miss_share(*cache, *sector, texels_of(laid_out_as(e, list)),
                                               list.lead_fetches, e.carveout_bytes);
    return sum / static_cast<double>(sample.size());
  };
  const Coord& line = cache->sets.map.base.stride;
  const Coord limit = campaign.device().max_extent(subject.path, subject.texel_bytes);
  std::optional<Chase> best;
  double least = share_of(plain);
  for (std::size_t axis = 0; axis < axes_of(plain.path); ++axis) {
    Chase e = plain;
    e.axis = all_of<Axis>()[axis];
    e.period = row != 0 ? row : usual_step(sample, axis, line[axis]);
    for (std::uint32_t lines = 1; lines <= most_padding_lines && e.period != 0; ++lines) {
      e.padding = lines * line[axis];
      const double growth = 1 + (1.0 * e.padding / e.period);
      if (growth > 2 || growth * e.image[axis] > limit[axis] ||
          growth * static_cast<double>(plain.footprint_bytes) > gib)
        break;
      // More padding must earn its memory.
      if (const double share = share_of(e); share < least - (notable_conflicts / 4)) {
        least = share;
        best = e;
      }
    }
  }
  return best;
}

bool is_crowded(const Campaign& campaign, const Chase& e) {
  const Estimates found = estimator().from_chases(campaign.recording(), subject_of(e));
  return std::ranges::any_of(found, [&](const Estimate& estimate) {
    return matches(estimate, l1_conflict_share, {key::carveout(e.carveout_bytes)}) &&
           number_in(estimate.value) >= notable_conflicts;
  });
}

/// The rows of the sample that stands for the trace, or 0 if the whole takes fewer fetches.
std::size_t rows_to_sample(const Texels& given) {
  return given.rows.size() > whole_up_to_samples * given.sampled_rows ? given.sampled_rows : 0;
}

void note_limitations(Campaign& campaign, const Texels& given, std::size_t parts) {
  for (const std::string& doubt : given.doubts) campaign.note_limitation(doubt);
  if (rows_to_sample(given) == 0) return;
  campaign.note_limitation(
      "the trace's misses come from a sample of " + std::to_string(rows_to_sample(given)) +
      " of its " + std::to_string(given.rows.size()) + " rows, in " + std::to_string(parts) +
      " parts from all over it; their intervals allow for the rest");
}

}  // namespace

void measure(Campaign& campaign, const Axes& axes, const Texels& given) {
  const Lines places = places_of(given);
  const std::size_t image_axes = axes_in(given.extent);
  const Path usual = std::array{Path::tex1d, Path::array2d, Path::array3d}.at(
      std::max<std::size_t>(image_axes, 1) - 1);
  for (const Subject& subject : subjects_of(axes, {usual})) {
    Chase e = image_for(campaign, subject, given);
    check_chase(laps_over(e, {places.front()}, 1), &campaign.device());
    size::measure_capacity(campaign, subject);
    const PlacedTrace trace{
        e, places, shape_in(sector::finding(campaign.recording(), subject)).value_or(e.stride),
        lead_sectors(campaign.recording(), subject).value_or(0)};
    const std::size_t sampled = rows_to_sample(given);
    const std::vector<Chase> lists =
        sampled > 0 ? sample_of_trace(trace, sampled) : whole_trace(trace);
    const std::uint32_t row = axes_of(subject.path) == 1 && image_axes > 1 ? given.extent[0] : 0;
    for (const std::uint32_t carveout : carveouts_of(axes, campaign.source())) {
      e.carveout_bytes = carveout;
      measure_lists(campaign, e, lists);
      note_limitations(campaign, given, lists.size());
      if (!is_crowded(campaign, e)) continue;
      if (const auto cure =
              best_padding(campaign, e, sample_of_trace(trace, rows_for_paddings), row))
        measure_lists(campaign, *cure, lists);
    }
  }
}

}  // namespace texprobe::trace
