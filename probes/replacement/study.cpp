#include <algorithm>

#include "probes/line/line.hpp"
#include "probes/replacement/replacement.hpp"
#include "probes/sets/sets.hpp"
#include "probes/size/size.hpp"

namespace texprobe::replacement {
namespace {

/// Enough for policies that differ in one fetch in a hundred.
constexpr std::uint32_t policy_fetches = 1024;

/// Draws from one set, among ever more lines than it holds. Two like cycles show whether it draws
/// lots.
void measure_policy(Campaign& campaign, const sets::SetMap& map) {
  const auto over = [&](const Lines& lines, Walk walk, std::uint64_t turn) {
    Chase e = laps_over(map.base, lines, 1);
    e.walk = walk;
    e.seed += turn;
    e.timed_fetches = std::max(policy_fetches, 128 * map.ways());
    return e;
  };
  std::vector batch{over(map.group, Walk::sequential, 0), over(map.group, Walk::sequential, 1)};
  Random random{map.base.seed};
  for (const std::uint32_t more :
       {1U, 1U, 2U, 2U, map.ways(), map.ways(), 2 * map.ways(), 3 * map.ways()}) {
    batch.push_back(over(map.places_lines()
                             ? sets::set_mates(map, map.group.front(), map.ways() + more, random)
                             : map.group,
                         Walk::random, batch.size()));
  }
  campaign.measure(policy_sweep, batch);
}

/// Walks past the capacity, for a linear path on which no set was found.
void measure_walks(Campaign& campaign, const Subject& subject, std::uint64_t lines) {
  Chase base = campaign.on(subject);
  base.stride = line::measure(campaign, subject);
  base.keep = Keep::ordered;

  std::vector<Chase> batch;
  const auto add = [&](Chase e, std::uint64_t places) {
    e = lap_over(e, places);
    e.warm_fetches = std::min(2 * e.warm_fetches, max_timed_fetches);
    e.timed_fetches = max_ordered_samples;
    batch.push_back(e);
  };
  // Just past the capacity, the lines that miss are those of the overfull sets, which shows the
  // ways. A cycle treats LRU and FIFO alike, so a second walk comes back to each line at random.
  Chase revisiting = base;
  revisiting.walk = Walk::random;
  revisiting.stride[0] = std::max(base.stride[0] / 2, link_texels(subject.texel_bytes));
  for (const std::uint64_t fraction : {64U, 16U, 4U}) {
    const std::uint64_t overfull = lines + std::max<std::uint64_t>(1, lines / fraction);
    add(base, overfull);
    if (fraction < 64) add(revisiting, overfull * (base.stride[0] / revisiting.stride[0]));
  }
  campaign.measure(replacement_sweep, batch);
}

void study_replacement(Campaign& campaign, const Axes& axes) {
  for (const Subject& subject : subjects_of(axes, {Path::tex1d})) measure(campaign, subject);
}

}  // namespace

void measure(Campaign& campaign, const Subject& subject) {
  const sets::SetMap map = sets::measure(campaign, subject);
  const std::uint64_t lines =
      size::measure_capacity(campaign, subject).value_or(0) / place_bytes(map.base);
  if (!map.group.empty()) {
    measure_policy(campaign, map);
    if (map.differences) measure_data_store(campaign, map, static_cast<std::uint32_t>(lines));
  } else if (axes_of(subject.path) == 1 && lines > 0) {
    measure_walks(campaign, subject, lines);
  } else {
    // One small run is enough for the findings to say why nothing follows.
    campaign.measure(policy_sweep, std::vector{laps_over(map.base, {0}, 2)});
  }
}

Study study() {
  return {"Which line does a set evict, and how is the data store reclaimed?",
          "--path global",
          {},
          study_replacement,
          all_of<Path>()};
}

}  // namespace texprobe::replacement
