#include "probes/hierarchy/hierarchy.hpp"
#include "probes/line/line.hpp"

namespace texprobe::hierarchy {
namespace {

/// The mean of this many fetches scatters by well under the drift allowed within a plateau.
constexpr std::uint32_t point_fetches = 1024;

/// Footprints double, except from a quarter of L2's nominal size to twice it. There they grow by
/// this factor, which puts three or more on a far half's short plateau.
constexpr double fine_step = 1.12;

/// Each round narrows the end of the near plateau to a quarter.
constexpr int refinements = 2;

std::vector<std::uint64_t> usual_footprints(const Chase& base, const Campaign& campaign) {
  const Source& source = campaign.source();
  const std::uint64_t most_bytes =
      std::min({footprint_for(Level::dram, source), max_chain_texels * place_bytes(base),
                largest_footprint(campaign, {base.path, base.texel_bytes})});
  std::vector<std::uint64_t> footprints;
  for (std::uint64_t bytes = has_own_caches(base.path) ? kib / 2 : 4 * kib; bytes <= most_bytes;) {
    footprints.push_back(bytes);
    const bool near_l2 = 4 * bytes >= source.l2_bytes && bytes < 2 * source.l2_bytes;
    bytes = near_l2 ? static_cast<std::uint64_t>(fine_step * static_cast<double>(bytes)) / kib * kib
                    : 2 * bytes;
  }
  return footprints;
}

void measure_points(Campaign& campaign, Chase e, const std::vector<std::uint64_t>& footprints) {
  std::vector<Chase> batch;
  for (const std::uint64_t footprint : footprints) {
    e.footprint_bytes = footprint;
    e.warm_fetches = warm_lap(e);
    batch.push_back(e);
  }
  campaign.measure(hierarchy_sweep, batch);
}

void study_hierarchy(Campaign& campaign, const Axes& axes) {
  for (const Subject& subject : subjects_of(axes, {Path::tex1d})) measure(campaign, subject, axes);
}

}  // namespace

void measure(Campaign& campaign, const Subject& subject, const Axes& axes) {
  measure_references(campaign, subject, Level::dram);
  Chase base = campaign.on(subject);
  base.stride = line::measure(campaign, subject);
  base.walk = Walk::random;
  base.level = Level::l2;
  base.timed_fetches = point_fetches;

  measure_points(campaign, base, axes.of(setting::footprint, usual_footprints(base, campaign)));
  const auto capacity = [&] {
    return estimator().from_chases(campaign.recording(), subject).front();
  };
  for (int i = 0; i < refinements && !axes.has(setting::footprint); ++i) {
    const Estimate end = capacity();
    const std::uint64_t next_bytes = count_in(label(end.details, "next_footprint_bytes"));
    if (next_bytes == 0) break;
    std::vector<std::uint64_t> footprints =
        quarter_points(count_in(end.value) / kib, next_bytes / kib);
    for (std::uint64_t& footprint : footprints) footprint *= kib;
    measure_points(campaign, base, footprints);
  }
  const std::uint64_t beyond_bytes = 2 * count_in(capacity().high);
  if (beyond_bytes == 0 || has_own_caches(subject.path)) return;
  Chase few = reference(campaign, subject, Level::l2);
  few.footprint_bytes = std::min(std::bit_ceil(beyond_bytes), largest_footprint(campaign, subject));
  if (campaign.can_measure(few)) campaign.measure(translation_sweep, std::vector{few});
}

Study study() {
  return {"How does latency climb from L1 through L2 to DRAM?",
          "--path global",
          {setting::footprint},
          study_hierarchy,
          {Path::global, Path::tex1d},
          {link_bytes},
          {Path::constant}};
}

}  // namespace texprobe::hierarchy
