// Finds a few lines that evict each other, and then asks of each bit of a line's number which other
// bits undo what it does to the set.

#include <algorithm>
#include <bit>
#include <ranges>

#include "probes/line/line.hpp"
#include "probes/sets/sets.hpp"
#include "probes/size/size.hpp"

namespace texprobe::sets {
namespace {

/// The first is cold, and five more tell a line that keeps missing from a stray.
constexpr std::uint32_t search_laps = 6;
constexpr std::uint32_t group_laps = 16;

/// A lap over more lines would be too long a list.
constexpr std::uint32_t most_cache_lines = 16384;
constexpr std::uint32_t most_ways = 64;

/// The lists that shrinking one draw may try, and the draws that may be shrunk.
constexpr int most_trials = 1500;
constexpr int most_shrinkings = 3;

/// A bank is often overfull before any of its sets is, so the search starts over this many times.
constexpr int most_searches = 8;

/// The random orders in which a group is lapped to tell a set from a bank, and the laps of each.
constexpr std::uint32_t shuffled_orders = 3;
constexpr std::uint32_t order_laps = 64;

class SetSearch {
 public:
  SetSearch(Campaign& campaign, const Chase& base, std::uint32_t cache_lines)
      : campaign_{&campaign},
        base_{base},
        cache_lines_{cache_lines},
        strays_{split_after(campaign.recording(), subject_of(base)).strays} {}

  void find_group() {
    Chase draw = base_;
    draw.listed = "0:" + std::to_string(volume(base_.image) - 1);
    for (int i = 0; i < most_searches; ++i) {
      search_among(draw);
      if (!map().found_a_bank) return;
    }
  }

  /// The bits that change the set span lines that all lie in different sets. So among a further bit
  /// and their sums, at most one leads back to the set of `group`.
  void find_bits(const Lines& group) {
    const Lines residents{group.begin(), group.end() - 1};
    Lines offsets{0};
    for (std::uint32_t bit = 1; bit < volume(base_.image); bit *= 2) {
      Lines candidates = offsets;
      for (std::uint32_t& line : candidates) line ^= group.front() ^ bit;
      std::ranges::sort(candidates);
      const auto is_known = [&](std::uint32_t line) { return std::ranges::count(group, line) > 0; };
      if (std::ranges::any_of(candidates, is_known)) continue;
      const Intrusion intrusion = intrusion_among(candidates, residents);
      if (!intrusion.clear || offsets.size() > 4 * std::size_t{cache_lines_}) return;
      for (std::size_t i = 0, count = offsets.size(); i < count && !intrusion.line; ++i)
        offsets.push_back(offsets[i] | bit);
    }
  }

 private:
  [[nodiscard]] SetMap map() const {
    return map_of_sets(campaign_->recording(), subject_of(base_));
  }

  /// Laps ever more lines of `draw`, until some keep missing, and shrinks those to a group. Each
  /// lap takes the next seed.
  void search_among(Chase& draw) {
    int shrinkings = 0;
    for (std::uint32_t count = std::max(2U, cache_lines_ / 8); shrinkings < most_shrinkings;) {
      draw.places = count;
      draw.timed_fetches = search_laps * count;
      ++draw.seed;
      const Run* const run = result_of(*campaign_, set_search_sweep, draw);
      if (run == nullptr) return;
      if (conflict_in(*run, strays_) != Conflict::none) {
        const Lines crowded = crowded_lines(draw);
        if (!crowded.empty() && is_group_of_a_set(shrunk(crowded))) return;
        shrinkings += crowded.empty() ? 0 : 1;
      }
      if (count > cache_lines_) return;
      count = std::min(cache_lines_ + 1, count + 1 + (count / 6));
    }
  }

  [[nodiscard]] Chase trial_of(const Lines& lines) const {
    return laps_over(base_, lines, lines.size() > most_ways + 1 ? search_laps : group_laps);
  }

  bool conflicts(const Lines& lines) {
    const Run* const run = result_of(*campaign_, set_search_sweep, trial_of(lines));
    return run != nullptr && conflict_in(*run, strays_) == Conflict::certain;
  }

  /// Lines of `draw` that conflict. Under most policies all those of an overfull set soon miss
  /// twice. If it draws lots that takes more laps, and failing that the whole draw must do.
  Lines crowded_lines(Chase draw) {
    Lines all;
    for (const std::uint32_t laps : {search_laps, 12 * search_laps}) {
      draw.timed_fetches = std::min(laps, max_listed_fetches / draw.places) * draw.places;
      const Run* const run = result_of(*campaign_, set_search_sweep, draw);
      if (run == nullptr) return {};
      if (conflict_in(*run, strays_) == Conflict::certain) all = repeat_misses(*run, 0);
      Lines suspects = repeat_misses(*run, 2);
      if (suspects.size() > 1 && conflicts(suspects)) return suspects;
    }
    return all;
  }

  /// Drops ever smaller parts of `lines`, as long as the rest still conflict.
  Lines shrunk(Lines lines) {
    int trials = 0;
    for (std::size_t part = lines.size() > 16 ? lines.size() / 2 : 1; part > 0; part /= 2) {
      std::size_t needed = 0;
      for (std::size_t from = 0; from < lines.size() && lines.size() > 2;) {
        Lines rest = lines;
        const auto at = [&](std::size_t i) {
          return rest.begin() + static_cast<std::ptrdiff_t>(std::min(i, rest.size()));
        };
        rest.erase(at(from), at(from + part));
        if (rest.size() > 1 && conflicts(rest)) {
          lines = rest;
        } else {
          from += part;
          ++needed;
        }
        if (++trials > most_trials || needed > most_ways + 1) return {};
      }
    }
    return lines;
  }

  bool is_group_of_a_set(const Lines& lines) {
    if (lines.empty()) return false;
    std::vector batch{trial_of(lines)};
    for (const std::uint32_t line : lines) {
      Lines rest = lines;
      std::erase(rest, line);
      batch.push_back(trial_of(rest));
    }
    campaign_->measure(set_search_sweep, batch);
    if (could_fill_a_bank(campaign_->recording(), base_, lines)) measure_orders(lines);
    return !map().group.empty();
  }

  /// Laps `group` twice as it is, and then in other orders.
  void measure_orders(const Lines& group) {
    std::vector<Chase> batch(2, laps_over(base_, group, order_laps));
    ++batch.back().seed;
    batch.push_back(laps_over(base_, {group.rbegin(), group.rend()}, order_laps));
    const auto count = static_cast<std::uint32_t>(group.size());
    for (std::uint32_t turn = 1; turn <= shuffled_orders; ++turn) {
      const Permutation order{count, base_.seed + turn};
      Lines lines;
      for (std::uint32_t i = 0; i < count; ++i) lines.push_back(group[order(i)]);
      batch.push_back(laps_over(base_, lines, order_laps));
    }
    // Without these, the fresh groups must do.
    Campaign::optionally([&] { campaign_->measure(set_search_sweep, batch); });
  }

  Intrusion intrusion_among(const Lines& candidates, const Lines& residents) {
    // So many at once leave room in the data store.
    const std::size_t most = std::bit_floor(std::max(1U, cache_lines_ / 3));
    const auto ways = static_cast<std::uint32_t>(residents.size());
    for (std::size_t from = 0; from < candidates.size(); from += most) {
      const auto part =
          std::span{candidates}.subspan(from, std::min(most, candidates.size() - from));
      Lines lap{part.begin(), part.end()};
      // The residents come often enough to push an intruder out under any policy.
      for (std::uint32_t pass = 0; pass < 2 + ways; ++pass) append(lap, residents);
      const Run* const run =
          result_of(*campaign_, set_bits_sweep, laps_over(base_, lap, search_laps));
      if (run == nullptr) return {};
      const Intrusion intrusion = intrusion_in(*run, ways, strays_);
      if (!intrusion.clear || intrusion.line) return intrusion;
    }
    return {.clear = true, .line = {}};
  }

  Campaign* campaign_;
  Chase base_;
  std::uint32_t cache_lines_;
  StrayShare strays_;
};

/// Lists of lines in an image that is about as long along each axis.
Chase list_of_lines(const Campaign& campaign, const Subject& subject, const Coord& line) {
  Chase e = campaign.on(subject);
  e.stride = line;
  e.keep = Keep::ordered;
  e.image = {1, 1, 1};
  const Coord limit = campaign.device().max_extent(subject.path, subject.texel_bytes);
  for (e.footprint_bytes = place_bytes(e); e.footprint_bytes < listed_alignment_bytes;
       e.footprint_bytes *= 2) {
    const Coord extent = listed_extent(e);
    const auto axis = static_cast<std::size_t>(
        std::min_element(extent.begin(), extent.begin() + axes_of(subject.path)) - extent.begin());
    if (2 * std::uint64_t{extent[axis]} > limit[axis]) break;
    e.image[axis] *= 2;
  }
  e.slow_cycles = split_after(campaign.recording(), subject).cycles.value_or(1);
  return e;
}

/// Groups that the search has never seen: some that `map` puts into one set, and the same with one
/// line moved by a random bit.
std::vector<Chase> fresh_checks(const SetMap& map, const Chase& base) {
  Random random{base.seed};
  const std::uint64_t lines = volume(base.image);
  std::vector<Chase> batch;
  for (std::uint32_t i = 0; i < fresh_groups; ++i) {
    Lines group =
        set_mates(map, static_cast<std::uint32_t>(random.below(lines)), map.ways() + 1, random);
    batch.push_back(laps_over(base, group, group_laps));
    group.back() ^= 1U << random.below(static_cast<std::uint64_t>(std::countr_zero(lines)));
    if (std::ranges::count(group, group.back()) == 1)
      batch.push_back(laps_over(base, group, group_laps));
  }
  return batch;
}

void study_sets(Campaign& campaign, const Axes& axes) {
  for (const Subject& subject : subjects_of(axes, {Path::tex1d})) measure(campaign, subject);
}

}  // namespace

Lines set_mates(const SetMap& map, std::uint32_t line, std::uint32_t count, Random& random) {
  const std::uint64_t all = volume(map.base.image);
  Lines mates;
  for (std::uint32_t tries = 0; mates.size() < count && tries < 100 * count; ++tries) {
    const auto other = static_cast<std::uint32_t>(random.below(all));
    const std::uint32_t mate = map.modulus != 0 ? other - map.label_of(other) + map.label_of(line)
                                                : other ^ map.label_of(other ^ line);
    if (mate < all) find_or_add(mates, mate);
  }
  return mates;
}

SetMap measure(Campaign& campaign, const Subject& subject) {
  const Chase base = list_of_lines(campaign, subject, line::measure(campaign, subject));
  const std::uint64_t lines =
      size::measure_capacity(campaign, subject).value_or(0) / place_bytes(base);
  const auto map = [&] { return map_of_sets(campaign.recording(), subject); };
  const auto checked = [&] {
    SetMap found = find_sets(campaign.recording(), subject)->map;
    found.base = base;
    return found;
  };
  if (lines == 0 || lines > most_cache_lines) {
    // One small run is enough for the findings to say why nothing follows.
    campaign.measure(set_search_sweep, std::vector{laps_over(base, {0}, 2)});
    return checked();
  }
  SetSearch search{campaign, base, static_cast<std::uint32_t>(lines)};
  search.find_group();
  const SetMap first = map();
  if (first.group.empty()) return checked();
  if (first.modulus == 0) search.find_bits(first.group);
  if (const SetMap second = map(); second.places_lines())
    campaign.measure(set_check_sweep, fresh_checks(second, base));
  return checked();
}

Study study() {
  return {"Which lines share a set, and how many fit into one?",
          "--path global,array2d",
          {},
          study_sets,
          all_of<Path>()};
}

}  // namespace texprobe::sets
