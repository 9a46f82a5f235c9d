#include <algorithm>
#include <bit>
#include <numeric>

#include "probes/l2/l2.hpp"
#include "probes/sector/sector.hpp"

namespace texprobe::l2 {
namespace {

/// The fetches of one experiment on the sector or the line. Their mean is good to a few cycles.
constexpr std::uint32_t pair_fetches = 512;

/// Twice the longest line that a cache is known to have.
constexpr std::uint32_t furthest_pair_bytes = 1024;

/// The least limit that CUDA has for what a miss in L2 brings in.
constexpr std::uint32_t least_fetch_bytes = 32;

/// Scattered texels overflow L2 once they are this much slower than a few are.
constexpr double overflowing = 1.25;

/// Texels scattered over so much memory that few share a line by chance.
Chase scattered(const Campaign& campaign, const Subject& subject, Level level,
                std::uint32_t places) {
  Chase e = campaign.on(subject);
  e.level = level;
  e.walk = Walk::random;
  e.footprint_bytes =
      std::min(footprint_for(Level::dram, campaign.source()), largest_footprint(campaign, subject));
  e.places = places;
  e.timed_fetches = pair_fetches;
  return e;
}

/// Pairs `e`'s texels ever further apart, from `distance` on, until the estimate has an end.
void widen_pairs(Campaign& campaign, Sweep sweep, const Chase& e, std::uint32_t distance,
                 Estimate (*estimate)(const IndexedRecording&, const Subject&)) {
  for (; distance * e.texel_bytes <= furthest_pair_bytes; distance *= 2) {
    campaign.measure(sweep, std::vector{paired(e, 0, distance)});
    if (estimate(campaign.recording(), subject_of(e)).status != Status::lower_bound) return;
  }
}

/// A number of scattered texels that L2 mostly holds, while twice as many overflow it.
std::optional<std::uint32_t> find_l2_control(Campaign& campaign, const Subject& subject) {
  const auto cycles_of = [&](std::uint32_t places) {
    const Run* const run =
        result_of(campaign, l2_line_sweep, scattered(campaign, subject, Level::l2, places));
    return run == nullptr ? 0 : scatter_cycles(pooled(run->measurement));
  };
  const auto next = [](std::uint32_t n) { return n + (std::bit_floor(n) / 2); };
  const double near_cycles = cycles_of(pair_fetches);
  const std::uint64_t l2_bytes = campaign.source().l2_bytes;
  // They start from too few for the longest line, and end with enough for the shortest.
  for (auto places = static_cast<std::uint32_t>(std::max<std::uint64_t>(
           std::uint64_t{2} * pair_fetches, std::bit_floor(l2_bytes / furthest_pair_bytes)));
       places <= std::min(l2_bytes / 8, max_chain_texels / 2) && near_cycles > 0;
       places = next(places)) {
    if (cycles_of(places) < overflowing * near_cycles) continue;
    // At the foot of the ramp, pairs that fill the sets more evenly could pass for fewer lines.
    const std::uint32_t control =
        (next(places) / 2 + pair_fetches - 1) / pair_fetches * pair_fetches;
    cycles_of(control);
    cycles_of(2 * control);
    return control;
  }
  return std::nullopt;
}

void measure_l2_shapes(Campaign& campaign, const Subject& subject) {
  measure_references(campaign, subject, Level::dram);
  // L1 would serve a partner that lies within its own sector.
  const std::optional<Coord> l1_sector = sector::measure(campaign, subject);
  if (!l1_sector) return;
  Chase cold = scattered(campaign, subject, Level::dram, pair_fetches / 2);
  widen_pairs(campaign, l2_sector_sweep, cold, (*l1_sector)[0], estimate_l2_fetch);
  cold.l2_fetch_bytes = least_fetch_bytes;
  widen_pairs(campaign, l2_sector_sweep, cold, (*l1_sector)[0], estimate_l2_sector);
  const std::optional<std::uint32_t> control = find_l2_control(campaign, subject);
  if (!control) return;
  Chase pairs = scattered(campaign, subject, Level::l2, *control);
  // Only the first texel of a pair is timed, as among single ones.
  pairs.partner_lag = pair_fetches;
  widen_pairs(campaign, l2_line_sweep, pairs, (*l1_sector)[0], estimate_l2_line);
}

void study_l2(Campaign& campaign, const Axes& axes) {
  std::vector<std::uint32_t> every_sm(campaign.source().sm_count);
  std::iota(every_sm.begin(), every_sm.end(), 0);
  for (const Subject& subject : subjects_of(axes, {Path::tex1d})) {
    measure_references(campaign, subject);

    if (is_linear(subject.path) && campaign.may_search()) measure_l2_shapes(campaign, subject);
    std::vector<Chase> batch;
    for (const std::uint32_t sm : axes.of(setting::sm, every_sm))
      batch.emplace_back(reference(campaign, subject, Level::l2)).sm = sm;
    campaign.measure(l2_sm_sweep, batch);
  }
}

}  // namespace

Study study() {
  return {.question = "What are L2's sector and line, and is it as near to every SM?",
          .example = "--path global --sm 0:15",
          .settings = {setting::sm},
          .run = study_l2,
          .characterized_paths = {Path::tex1d}};
}

}  // namespace texprobe::l2
