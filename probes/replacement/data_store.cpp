// Puts the sets, the policy and the hands together, and holds them to what a small L1 did.

#include <algorithm>
#include <set>

#include "analysis/cache/hands.hpp"
#include "probes/core/experiment/route.hpp"
#include "probes/replacement/replacement.hpp"
#include "probes/sector/sector.hpp"
#include "probes/sets/sets.hpp"
#include "probes/size/size.hpp"

namespace texprobe::replacement {
namespace {

constexpr std::uint32_t most_burst = 16;

/// One eviction out of turn changes many later ones, so single fetches agree less than shares do.
constexpr double most_wrong_reclaimed = 0.1;

/// Another burst must be wrong so much more often.
constexpr double least_lead = 1.5;

/// A hand with fewer steps has so few sets that a burst can pass half of them over unseen.
constexpr std::size_t least_sure_steps = 3;

/// A carve-out takes its own size from L1.
CacheDesign beside(CacheDesign design, const Chase& base, std::uint32_t carveout_bytes) {
  const std::uint64_t lost_lines =
      (carveout_bytes - std::min(carveout_bytes, base.carveout_bytes)) / place_bytes(base);
  const auto less = [](std::uint32_t whole, std::size_t part) {
    return part < whole ? whole - static_cast<std::uint32_t>(part) : 1;
  };
  if (design.store.room > 0)
    design.store.room = less(design.store.room, lost_lines / design.store.starts.size());
  else if (design.policy != Policy::plru)
    design.ways = less(design.ways, lost_lines / design.sets);
  return design;
}

/// One run beside a large carve-out.
struct Trial {
  std::uint32_t carveout_bytes;
  Lines lines;
  std::vector<std::uint32_t> sets;
  Misses missed;

  Trial(const RunRef& ref, const sets::SetMap& map)
      : carveout_bytes{ref.measurement().carveout_bytes},
        lines{fetches_of(ref.chase())},
        missed{slow_fetches(ref.chase(), ref.measurement())} {
    for (const std::uint32_t line : lines) sets.push_back(map.set_of(line));
  }

  [[nodiscard]] Misses misses_under(const CacheDesign& design, const Chase& base) const {
    Cache cache{beside(design, base, carveout_bytes), 1};
    Misses misses(lines.size());
    for (std::size_t i = 0; i < lines.size(); ++i)
      misses[i] = cache.access(sets[i], lines[i], 0) ? 0 : 1;
    return misses;
  }
};

struct BestBurst {
  std::uint32_t burst = 0;
  double wrong = 0;
  /// Whether every other burst is clearly wrong more often.
  bool leads = false;
};

/// Only the burst that is least wrong so far goes on to its next trial, so the hopeless ones are
/// dropped after a few.
BestBurst best_burst(CacheDesign design, const sets::SetMap& map, const Runs& runs,
                     const StrayShare& strays) {
  std::vector<Trial> trials;
  trials.reserve(runs.quiet.size());
  for (const RunRef& ref : runs.quiet) trials.emplace_back(ref, map);
  // The sum of its errors, the burst, and the trials that it has had.
  std::set<std::tuple<double, std::uint32_t, std::size_t>> race;
  for (std::uint32_t burst = 1; burst <= most_burst; ++burst) race.emplace(0, burst, 0);
  BestBurst best;
  for (;;) {
    const auto [sum, burst, done] = race.extract(race.begin()).value();
    const double wrong = sum / static_cast<double>(trials.size());
    best.leads = best.burst != 0 && wrong > (least_lead * best.wrong) + 0.002;
    if (best.leads || (best.burst != 0 && done == trials.size())) return best;
    if (done == trials.size()) {
      best = {burst, wrong};
      continue;
    }
    design.store.burst = burst;
    const Trial& trial = trials[done];
    race.emplace(sum + wrong_share(trial.misses_under(design, map.base), trial.missed, strays),
                 burst, done + 1);
  }
}

/// The sets of the fetches of `run` that missed after its first lap.
Sets sets_missed(const Run& run, const sets::SetMap& map) {
  const Lines lines = fetches_of(run.chase());
  const Misses slow = slow_fetches(run.chase(), run.measurement);
  Sets sets;
  for (std::size_t i = run.chase().places; i < lines.size(); ++i)
    if (slow[i] != 0) sets.push_back(map.set_of(lines[i]));
  return sets;
}

std::string numbers_text(const std::vector<std::uint32_t>& numbers) {
  return joined(numbers, [](std::uint32_t number) { return std::to_string(number); }, " ");
}

/// `f` with its `banks` and `reclaim`, and its design completed or withdrawn.
FoundCache with_store(FoundCache f, const IndexedRecording& recording, const Subject& subject) {
  const sets::SetMap& map = f.sets.map;
  const auto neither = [&](const Estimate& failure) {
    f.banks = inherit_failure(f.banks, failure);
    f.reclaim = inherit_failure(f.reclaim, failure);
    return f;
  };
  if (f.sets.sets.status != Status::ok) return neither(f.sets.sets);
  const Estimate capacity = size::dense_capacity(recording, subject);
  if (number_in(capacity.value) >=
      static_cast<double>(place_bytes(map.base) * map.sets() * map.ways()))
    return neither(
        undetermined({}, "every tag has room for its line, so there is no separate data store"));
  std::optional<CacheDesign> design = std::exchange(f.design, std::nullopt);
  const Runs hands = sets::lists_in(recording, subject, hand_sweep, map.base);
  const Runs trials = sets::lists_in(recording, subject, reclaim_sweep, map.base);
  cite(f.banks, hands);
  cite(f.reclaim, hands);
  cite(f.reclaim, trials);
  for (const Runs& runs :
       {sets::lists_in(recording, subject, data_store_sweep, map.base), hands, trials})
    if (!runs.lost.empty()) return neither(disturbed({}, runs.lost));
  const DataStore store = hands_in(recording, subject, map);
  if (store.starts.empty() || trials.empty())
    return neither(undetermined(
        {}, "the misses of a store that is just overfull do not go round its sets in order"));
  const auto banks = static_cast<double>(store.starts.size());
  f.banks = found(f.banks, banks, {banks, banks});
  f.store = store;
  f.banks.details = {{"lines", banks * store.room},
                     {"starts", numbers_text(store.starts)},
                     {"steps", numbers_text(store.steps)}};
  // Banks of few sets stand only if a cache that has them predicts the misses.
  const auto without_reclaim = [&](const Estimate& failure) {
    if (store.steps.size() < least_sure_steps) {
      f.banks.details.clear();
      return neither(failure);
    }
    f.reclaim = inherit_failure(f.reclaim, failure);
    return f;
  };
  if (!design) return without_reclaim(f.policy.estimate);
  design->store = store;
  const auto [burst, wrong, leads] =
      best_burst(*design, map, trials, split_after(recording, subject).strays);
  if (wrong > most_wrong_reclaimed)
    return without_reclaim(undetermined({}, "a hand that takes each set's victim is wrong for " +
                                                in_tenths(100 * wrong) + "% of the fetches"));
  if (design->policy == Policy::random || !leads)
    return without_reclaim(
        undetermined({}, "the misses do not show how many lines the hand takes at once"));
  design->store.burst = burst;
  f.design = design;
  f.reclaim.status = Status::ok;
  f.reclaim.value = "hand";
  f.reclaim.details = {{"burst", 1.0 * burst}, {"wrong_share", rounded(wrong, 4)}};
  return f;
}

std::optional<FoundCache> work_out_cache(const IndexedRecording& recording,
                                         const Subject& subject) {
  if (select(recording, subject, policy_sweep).empty()) return std::nullopt;
  const std::optional<sets::FoundSets> sets = sets::find_sets(recording, subject);
  if (!sets) return std::nullopt;
  FoundCache f{*sets,
               find_policy(recording, subject, *sets),
               new_estimate(l1_banks, subject),
               new_estimate(l1_reclaim, subject),
               {}};
  const sets::SetMap& map = sets->map;
  if (map.places_lines() && (f.policy.estimate.status == Status::ok || map.ways() == 1))
    f.design = {map.sets(), map.ways(), f.policy.policy, f.policy.age};
  return with_store(f, recording, subject);
}

/// The fetches that only warm the cache, and those after them.
struct FetchCounts {
  std::size_t warm;
  std::size_t timed;
};

/// `predicted_miss_share` for a walk that goes round `lap`.
double miss_share_in_laps(const FoundCache& cache, const Coord& sector, std::span<const Coord> lap,
                          FetchCounts fetches, std::uint32_t carveout_bytes) {
  const Chase& base = cache.sets.map.base;
  std::vector<std::array<std::uint32_t, 3>> places;
  for (const Coord& texel : lap) {
    std::uint32_t line = 0;
    std::uint32_t within = 0;
    for (std::size_t axis = texel.size(); axis-- > 0;) {
      line = (line * base.image[axis]) + (texel[axis] / base.stride[axis]);
      within = (within * (base.stride[axis] / sector[axis])) +
               (texel[axis] % base.stride[axis] / sector[axis]);
    }
    places.push_back({cache.sets.map.set_of(line), line, within % 32});
  }
  Cache l1{beside(*cache.design, base, carveout_bytes), 1};
  double misses = 0;
  for (std::size_t i = 0; i < fetches.warm + fetches.timed; ++i) {
    const auto [set, line, within] = places[i % places.size()];
    if (!l1.access(set, line, within) && i >= fetches.warm) ++misses;
  }
  return misses / static_cast<double>(fetches.timed);
}

}  // namespace

DataStore hands_in(const IndexedRecording& recording, const Subject& subject,
                   const sets::SetMap& map) {
  const Runs runs = sets::lists_in(recording, subject, hand_sweep, map.base);
  if (runs.quiet.empty() || !map.differences) return {};
  const Run& one = *runs.quiet.front().run;
  const Sets sets = sets_missed(one, map);
  const std::optional<Sets> steps = steps_of(sets);
  if (!steps) return {};
  const Turns turns = turns_of(*steps);
  Span bank;
  for (const std::uint32_t step : *steps) bank.add(step);
  const auto in_bank = [&, start = start_of(sets, turns)](std::uint32_t line) {
    return bank.reduced(map.set_of(line) ^ start) == 0;
  };
  const auto lines = static_cast<std::uint32_t>(std::ranges::count_if(sets::lap_of(one), in_bank));
  DataStore store{.room = std::max(1U, lines) - 1, .steps = *steps};
  if (runs.quiet.size() < 2 || store.room == 0) return store;
  std::map<std::uint32_t, Sets> by_bank;
  for (const std::uint32_t set : sets_missed(*runs.quiet.back().run, map))
    by_bank[bank.reduced(set)].push_back(set);
  if (by_bank.size() << steps->size() != map.sets()) return store;
  for (const auto& [label, missed] : by_bank) store.starts.push_back(start_of(missed, turns));
  return store;
}

std::optional<FoundCache> find_cache(const IndexedRecording& recording, const Subject& subject) {
  return recording.once<work_out_cache>(subject);
}

double predicted_miss_share(const FoundCache& cache, const Coord& sector,
                            std::span<const Coord> texels, std::size_t warm,
                            std::uint32_t carveout_bytes) {
  return miss_share_in_laps(cache, sector, texels, {warm, texels.size() - warm}, carveout_bytes);
}

std::map<std::size_t, double> predicted_ramp(const IndexedRecording& recording,
                                             const Subject& subject) {
  const std::optional<FoundCache> cache = find_cache(recording, subject);
  const std::optional<Coord> sector = shape_in(sector::finding(recording, subject));
  if (!cache || !cache->design || !sector) return {};
  const Chase& base = cache->sets.map.base;
  const Runs laps = filter(select(recording, subject, size::size_sweep), [&](const Run& run) {
    const Chase& e = run.chase();
    return volume(*sector) <= volume(base.stride) && e.stride == base.stride && !is_listed(e) &&
           e.timed_fetches > 0 && e.carveout_bytes == base.carveout_bytes && !e.flat &&
           e.walk == Walk::sequential;
  });
  std::map<std::size_t, double> shares;
  for (const RunRef& ref : laps.quiet) shares[ref.index] = 0;
  recording.for_each(laps.quiet.size(), [&](std::size_t turn) {
    const RunRef& ref = laps.quiet[turn];
    const Chase& e = ref.chase();
    const FetchCounts fetches{e.warm_fetches, e.timed_fetches};
    const Route route{e};
    std::vector<Coord> lap(std::min<std::size_t>(route.length(), fetches.warm + fetches.timed));
    for (std::uint32_t i = 0; i < lap.size(); ++i) lap[i] = route.at(i);
    shares.at(ref.index) = miss_share_in_laps(*cache, *sector, lap, fetches, e.carveout_bytes);
  });
  return shares;
}

}  // namespace texprobe::replacement
