#include "probes/sets/sets.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "probes/core/estimate/pairs.hpp"
#include "probes/replacement/replacement.hpp"
#include "probes/size/size.hpp"

namespace texprobe::sets {
namespace {

constexpr std::uint32_t most_group_lines = 65;
constexpr std::size_t most_set_bits = 17;

/// The lists that conflict, and do not without any one of their lines.
std::vector<Lines> minimal_groups(const Runs& search, const StrayShare& strays) {
  std::map<Lines, Conflict> verdicts;
  for (const RunRef& ref : search.quiet) {
    if (ref.chase().places == 0 && listed_count(ref.chase()) <= most_group_lines)
      verdicts[lap_of(*ref.run)] = conflict_in(*ref.run, strays);
  }
  std::vector<Lines> groups;
  for (const auto& [lines, conflict] : verdicts) {
    const auto is_needed = [&, &lines = lines](std::uint32_t line) {
      Lines rest = lines;
      std::erase(rest, line);
      return verdicts.contains(rest) && verdicts.at(rest) == Conflict::none;
    };
    if (conflict == Conflict::certain && lines.size() > 1 && std::ranges::all_of(lines, is_needed))
      groups.push_back(lines);
  }
  return groups;
}

/// The sets that the capacity leaves, if that is no power of two and the group's lines are so far
/// apart.
std::uint32_t modulus_of(const SetMap& map, const Estimate& capacity) {
  const auto sets = static_cast<std::uint32_t>(
      number_in(capacity.value) / static_cast<double>(place_bytes(map.base) * map.ways()));
  const auto in_step = [&](std::uint32_t line) { return line % sets == map.group.front() % sets; };
  const bool fits = axes_of(map.base.path) == 1 && sets > 0 && !std::has_single_bit(sets) &&
                    std::ranges::all_of(map.group, in_step);
  return fits ? sets : 0;
}

/// Why the fresh groups do not bear `map` out, or nothing.
std::string fault_of(const SetMap& map, const Runs& checks, const StrayShare& strays) {
  std::size_t conflicts = 0;
  std::size_t wrong = 0;
  for (const RunRef& ref : checks.quiet) {
    std::map<std::uint32_t, std::uint32_t> counts;
    bool overfull = false;
    for (const std::uint32_t line : lap_of(*ref.run))
      if (++counts[map.label_of(line)] > map.ways()) overfull = true;
    conflicts += overfull ? 1 : 0;
    if (conflict_in(*ref.run, strays) != (overfull ? Conflict::certain : Conflict::none)) ++wrong;
  }
  if (wrong > 0)
    return "the best hash is wrong for " + std::to_string(wrong) + " of " +
           std::to_string(checks.quiet.size()) +
           " fresh groups, so the sets are not a sum of the coordinates' bits; they may depend on "
           "physical pages";
  return conflicts >= fresh_groups
             ? ""
             : "the recording lacks the fresh groups that would check the hash";
}

Estimates estimate_sets(const IndexedRecording& recording, const Subject& subject) {
  const std::optional<FoundSets> found = find_sets(recording, subject);
  if (!found) return {};
  // The replacement probe has another way to the ways, and gives the better answer.
  if (!select(recording, subject, replacement::replacement_sweep).empty())
    return {found->sets, found->hash};
  return {found->sets, found->hash, found->ways};
}

std::optional<FoundSets> work_out_sets(const IndexedRecording& recording, const Subject& subject) {
  const Runs search = select(recording, subject, set_search_sweep);
  if (search.empty()) return std::nullopt;
  FoundSets f{new_estimate(l1_sets, subject), new_estimate(l1_ways, subject),
              new_estimate(l1_set_hash, subject), map_of_sets(recording, subject)};
  const auto neither = [&](const Estimate& failure) {
    f.sets = inherit_failure(f.sets, failure);
    f.hash = inherit_failure(f.hash, failure);
    return f;
  };
  cite(f.ways, search);
  if (f.map.group.empty()) {
    const Estimate capacity = size::dense_capacity(recording, subject);
    if (capacity.status != Status::ok)
      f.ways = inherit_failure(f.ways, capacity);
    else if (!search.lost.empty())
      f.ways = disturbed(f.ways, search.lost);
    else if (f.map.found_a_bank)
      f.ways = undetermined(f.ways,
                            "the lines that evict each other may fill a bank of the data store, "
                            "and not a set");
    else
      f.ways = undetermined(f.ways, "no group of up to 65 lines was seen to evict each other");
    return neither(f.ways);
  }
  const double ways = f.map.ways();
  f.ways = found(f.ways, ways, {ways, ways});
  const Runs bits = lists_in(recording, subject, set_bits_sweep, f.map.base);
  const Runs checks = lists_in(recording, subject, set_check_sweep, f.map.base);
  cite(f.sets, bits);
  cite(f.sets, checks);
  f.hash.evidence = f.sets.evidence;
  for (const Runs* runs : {&bits, &checks})
    if (!runs->lost.empty()) return neither(disturbed({}, runs->lost));
  const std::string fault = f.map.places_lines()
                                ? fault_of(f.map, checks, split_after(recording, subject).strays)
                                : "the lines of a set do not differ by sums of their coordinates' "
                                  "bits; the hash is not linear, depends on physical pages, or "
                                  "is hidden by noise";
  if (!fault.empty()) {
    f.map.modulus = 0;
    f.map.differences.reset();
    return neither(undetermined({}, fault));
  }
  f.hash.details = {{"within", listed_extent(f.map.base)},
                    {"fresh_groups", static_cast<double>(checks.quiet.size())}};
  const double sets = f.map.sets();
  if (f.map.modulus != 0) {
    f.hash = undetermined(f.hash, "it is no sum of bits: line n belongs to set n modulo " +
                                      std::to_string(f.map.modulus));
  } else {
    f.hash.status = Status::ok;
    std::vector<Coord> sums(f.map.sums.size());
    std::ranges::transform(f.map.sums, sums.begin(),
                           [&](std::uint32_t sum) { return texel_of(f.map.base, sum); });
    f.hash.value = sums_text(sums);
  }
  f.sets = found(f.sets, sets, {sets, sets});
  return f;
}

}  // namespace

Runs lists_in(const IndexedRecording& recording, const Subject& subject, Sweep sweep,
              const Chase& base) {
  return filter(select(recording, subject, sweep), [&](const Run& run) {
    const Chase& e = run.chase();
    return is_listed(e) && e.slow_cycles > 0 && e.image == base.image && e.stride == base.stride &&
           e.period == 0 && std::has_single_bit(volume(e.image));
  });
}

Lines lap_of(const Run& run) {
  Chase e = run.chase();
  e.walk = Walk::sequential;
  e.timed_fetches = static_cast<std::uint32_t>(
      std::min<std::uint64_t>(max_listed_fetches, e.places != 0 ? e.places : listed_count(e)));
  return fetches_of(e);
}

std::uint32_t SetMap::set_of(std::uint32_t line) const {
  if (modulus != 0) return line % modulus;
  std::uint32_t set = 0;
  for (std::size_t bit = 0; bit < sums.size(); ++bit)
    set |= static_cast<std::uint32_t>(__builtin_parity(line & sums[bit])) << bit;
  return set;
}

SetMap map_of_sets(const IndexedRecording& recording, const Subject& subject) {
  const Runs search = select(recording, subject, set_search_sweep);
  SetMap map;
  if (search.empty()) return map;
  map.base = search.any().chase();
  const StrayShare strays = split_after(recording, subject).strays;
  const std::vector<Lines> groups =
      minimal_groups(lists_in(recording, subject, set_search_sweep, map.base), strays);
  const auto of_a_set = std::ranges::find_if(
      groups, [&](const Lines& group) { return misses_like_a_set(recording, map.base, group); });
  if (of_a_set == groups.end()) {
    map.found_a_bank = !groups.empty();
    return map;
  }
  map.group = *of_a_set;
  const Runs bits = lists_in(recording, subject, set_bits_sweep, map.base);
  if (bits.empty()) map.modulus = modulus_of(map, size::dense_capacity(recording, subject));
  if (bits.quiet.empty() || !bits.lost.empty()) return map;
  Span differences;
  for (const std::uint32_t line : map.group) differences.add(line ^ map.group.front());
  for (const RunRef& ref : bits.quiet) {
    const Intrusion intrusion = intrusion_in(*ref.run, map.ways(), strays);
    if (!intrusion.clear) return map;
    if (intrusion.line) differences.add(*intrusion.line ^ map.group.front());
  }
  map.sums = differences.sums_that_vanish(
      static_cast<std::uint32_t>(std::countr_zero(volume(map.base.image))));
  // More sets than any search allows for can only come from a search that was cut short.
  if (map.sums.size() <= most_set_bits) map.differences = differences;
  return map;
}

std::optional<FoundSets> find_sets(const IndexedRecording& recording, const Subject& subject) {
  return recording.once<work_out_sets>(subject);
}

std::string guessed_sets(const IndexedRecording& recording, const Subject& subject) {
  const bool guessed = std::ranges::any_of(recording.runs, [&](const Run& run) {
    return run.measurement.assumed_sets && subject_of(run) == subject;
  });
  return guessed ? "the twin's recording lacks this path's sets, which `characterize` finds" : "";
}

Estimator estimator() {
  return {.sweeps = {set_search_sweep, set_bits_sweep, set_check_sweep},
          .answers = {l1_sets, l1_ways, l1_set_hash},
          .from_chases = estimate_sets,
          .premises = {quantity::l1_line},
          .obstacle = guessed_sets};
}

}  // namespace texprobe::sets
