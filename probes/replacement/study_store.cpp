// Overfills the data store by a single line, and lets the analysis follow the hand that reclaims
// it.

#include <algorithm>
#include <bit>
#include <map>

#include "probes/replacement/replacement.hpp"
#include "probes/sets/sets.hpp"

namespace texprobe::replacement {
namespace {

/// A few misses in each lap take the hand twice round the 128 sets of a bank.
constexpr std::uint32_t hand_laps = 64;
constexpr std::uint32_t start_laps = 8;
constexpr std::uint32_t short_laps = 3;

/// As many lines as there are tags, going round the sets, so that any first few fill them evenly.
Lines line_for_each_tag(const sets::SetMap& map) {
  Lines lines{0};
  const auto double_with = [&](std::uint32_t offset) {
    for (std::size_t i = 0, count = lines.size(); i < count; ++i)
      lines.push_back(lines[i] ^ offset);
  };
  for (const std::uint32_t sum : map.sums) double_with(sum & (0 - sum));
  Lines mates = map.differences->basis();
  std::ranges::sort(mates);
  const std::size_t tags = lines.size() * map.ways();
  for (const std::uint32_t mate : mates)
    if (lines.size() < tags) double_with(mate);
  lines.resize(std::min(lines.size(), tags));
  return lines;
}

/// Laps over `lines` in a random order, so that a set's oldest line is soon needed again.
Chase shuffled_laps(const Chase& base, Lines lines, std::uint32_t laps) {
  std::ranges::sort(lines);
  const auto count = static_cast<std::uint32_t>(lines.size());
  Chase e = laps_over(base, lines, std::min(laps, max_listed_fetches / count));
  e.places = count;
  return e;
}

Lines first_of(const Lines& lines, std::size_t count) {
  return {lines.begin(),
          lines.begin() + static_cast<std::ptrdiff_t>(std::min(count, lines.size()))};
}

/// Bisects between a count of lines that is `fitting` and one that is `overfull`.
std::size_t first_overfull(std::size_t fitting, std::size_t overfull,
                           const std::function<bool(std::size_t)>& fits) {
  while (fitting + 1 < overfull) {
    const std::size_t count = (fitting + overfull) / 2;
    (fits(count) ? fitting : overfull) = count;
  }
  return overfull;
}

}  // namespace

void measure_data_store(Campaign& campaign, const sets::SetMap& map, std::uint32_t lines) {
  const Lines all = line_for_each_tag(map);
  if (lines >= all.size()) return;
  const Subject subject = subject_of(map.base);
  const auto trial_of = [&](std::size_t count) {
    return shuffled_laps(map.base, first_of(all, count), short_laps);
  };
  // The store mostly holds about as many lines as the capacity has.
  std::vector<Chase> likely;
  first_overfull(lines / 2, all.size(), [&](std::size_t count) {
    likely.push_back(trial_of(count));
    return count <= lines;
  });
  campaign.expect(likely);
  bool disturbed = false;
  const std::size_t overfull = first_overfull(lines / 2, all.size(), [&](std::size_t count) {
    const Run* const run =
        disturbed ? nullptr : result_of(campaign, data_store_sweep, trial_of(count));
    disturbed = run == nullptr;
    return disturbed || sets::conflict_in(*run, {}) == sets::Conflict::none;
  });
  if (disturbed) return;
  campaign.measure(hand_sweep,
                   std::vector{shuffled_laps(map.base, first_of(all, overfull), hand_laps)});
  const DataStore store = hands_in(campaign.recording(), subject, map);
  if (store.room == 0) return;

  Span bank;
  for (const std::uint32_t step : store.steps) bank.add(step);
  std::map<std::uint32_t, std::uint32_t> counts;
  Lines each_overfull;
  for (const std::uint32_t line : all)
    if (counts[bank.reduced(map.set_of(line))]++ <= store.room) each_overfull.push_back(line);
  campaign.measure(hand_sweep, std::vector{shuffled_laps(map.base, each_overfull, start_laps)});

  // In the smallest L1, a miss often finds its bank overfull.
  Chase small = map.base;
  small.carveout_bytes = campaign.source().carveouts.back();
  const std::uint64_t lost = (small.carveout_bytes - map.base.carveout_bytes) / place_bytes(small);
  std::vector<Chase> trials;
  for (const double excess : {1.06, 1.2, 1.35, 1.8}) {
    const double count = excess * std::max(2.0, static_cast<double>(counts.size() * store.room) -
                                                    static_cast<double>(lost));
    trials.push_back(
        laps_over(small, first_of(all, static_cast<std::size_t>(count)), 2 * short_laps));
    trials.push_back(trials.back());
    trials.back().walk = Walk::random;
  }
  campaign.measure(reclaim_sweep, trials);
}

}  // namespace texprobe::replacement
