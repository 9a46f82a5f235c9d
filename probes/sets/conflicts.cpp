// Reads from the misses of a few laps whether their lines evict each other.

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <unordered_map>

#include "probes/sets/sets.hpp"

namespace texprobe::sets {
namespace {

struct Laps {
  std::uint32_t count = 0;
  /// One lap.
  Lines lines;
  /// Of each line that has any, apart from its first fetch.
  std::unordered_map<std::uint32_t, std::uint32_t> misses;

  [[nodiscard]] std::uint32_t misses_of(std::uint32_t line) const {
    const auto found = misses.find(line);
    return found == misses.end() ? 0 : found->second;
  }
};

Laps laps_of(const Run& run) {
  const Chase& e = run.chase();
  Laps laps{.lines = fetches_of(e), .misses = {}};
  const auto length = static_cast<std::uint32_t>(
      std::min<std::uint64_t>(laps.lines.size(), e.places != 0 ? e.places : listed_count(e)));
  const Misses slow = slow_fetches(e, run.measurement);
  for (std::size_t i = length; i < slow.size(); ++i)
    if (slow[i] != 0) ++laps.misses[laps.lines[i]];
  laps.count = (e.timed_fetches / length) - 1;
  laps.lines.resize(length);
  return laps;
}

Conflict verdict_on(double misses, double fetches, std::uint32_t laps, const StrayShare& strays) {
  if (misses < laps) return Conflict::none;
  const double by_chance = strays.interval.high * fetches;
  return misses > by_chance + (5 * std::sqrt(by_chance)) ? Conflict::certain : Conflict::unclear;
}

}  // namespace

Conflict conflict_in(const Run& run, const StrayShare& strays) {
  const Laps laps = laps_of(run);
  double misses = 0;
  for (const auto& [line, count] : laps.misses) misses += count;
  return verdict_on(misses, static_cast<double>(laps.count * laps.lines.size()), laps.count,
                    strays);
}

Lines repeat_misses(const Run& run, std::uint32_t times) {
  Laps laps = laps_of(run);
  std::erase_if(laps.lines, [&](std::uint32_t line) { return laps.misses_of(line) < times; });
  return laps.lines;
}

Intrusion intrusion_in(const Run& run, std::uint32_t ways, const StrayShare& strays) {
  Laps laps = laps_of(run);
  if (laps.lines.size() <= ways) return {};
  Lines residents{laps.lines.end() - ways, laps.lines.end()};
  std::ranges::sort(residents);
  const auto fetches = std::erase_if(
      laps.lines, [&](std::uint32_t line) { return std::ranges::binary_search(residents, line); });
  double misses = 0;
  for (const std::uint32_t line : residents) misses += laps.misses_of(line);
  const Conflict conflict =
      verdict_on(misses, static_cast<double>(fetches * laps.count), laps.count, strays);
  if (conflict == Conflict::none) return {.clear = true, .line = {}};
  // Strays seldom hit one candidate twice, and an intruder is pushed out in nearly every lap.
  std::erase_if(laps.lines, [&](std::uint32_t line) { return laps.misses_of(line) < 2; });
  if (laps.lines.empty() && conflict == Conflict::unclear) return {.clear = true, .line = {}};
  std::erase_if(laps.lines,
                [&](std::uint32_t line) { return 2 * laps.misses_of(line) <= laps.count; });
  if (laps.lines.size() != 1) return {};
  return {.clear = true, .line = laps.lines.front()};
}

}  // namespace texprobe::sets
