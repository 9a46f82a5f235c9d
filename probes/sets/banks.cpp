// A bank of the data store that is one line too full makes lines evict each other, as a set does.
// But a set knows only the order of its fetches, whereas a bank's misses depend on the sets of its
// lines.

#include <algorithm>
#include <cmath>

#include "probes/replacement/replacement.hpp"
#include "probes/sets/sets.hpp"
#include "probes/size/size.hpp"

namespace texprobe::sets {
namespace {

/// A group that L1 holds more often than this is a bank's only if L1 holds it a power of two of
/// times.
constexpr double most_usual_banks = 64;

/// So many strays may go unseen among the hits that show their share.
constexpr double unseen_strays = 0.003;

/// Strays alone make two runs differ by this many deviations too seldom to matter.
constexpr double unlike_deviations = 4;

/// Whether more fetches were slow in only one of two runs than strays explain.
bool miss_differently(const RunRef& a, const RunRef& b, const StrayShare& strays) {
  const Misses first = slow_fetches(a.chase(), a.measurement());
  const Misses second = slow_fetches(b.chase(), b.measurement());
  double different = 0;
  double hits = 0;
  for (std::size_t i = 0; i < std::min(first.size(), second.size()); ++i) {
    different += first[i] != second[i] ? 1 : 0;
    hits += 1 - (first[i] & second[i]);
  }
  const double by_chance = 2 * std::max(unseen_strays, strays.interval.high) * hits;
  return different > by_chance + (unlike_deviations * std::sqrt(by_chance));
}

}  // namespace

bool could_fill_a_bank(const IndexedRecording& recording, const Chase& base, const Lines& group) {
  const Estimate capacity = size::dense_capacity(recording, subject_of(base));
  const auto bank_bytes = static_cast<double>(place_bytes(base) * (group.size() - 1));
  const double banks = std::exp2(std::round(std::log2(number_in(capacity.value) / bank_bytes)));
  return banks <= most_usual_banks || (number_in(capacity.low) <= banks * bank_bytes &&
                                       banks * bank_bytes <= number_in(capacity.high));
}

bool misses_like_a_set(const IndexedRecording& recording, const Chase& base, const Lines& group) {
  if (!could_fill_a_bank(recording, base, group)) return true;
  const Subject subject = subject_of(base);
  const StrayShare strays = split_after(recording, subject).strays;
  const std::string listed = list_text(group);
  std::vector<RunRef> own;
  std::vector<RunRef> others;
  for (const Sweep sweep : {set_search_sweep, set_check_sweep, replacement::policy_sweep}) {
    for (const RunRef& ref : lists_in(recording, subject, sweep, base).quiet) {
      const Chase& e = ref.chase();
      if (e.places == 0 && e.walk == Walk::sequential && listed_count(e) == group.size() &&
          conflict_in(*ref.run, strays) == Conflict::certain)
        (e.listed == listed ? own : others).push_back(ref);
    }
  }
  if (own.empty()) return false;
  const RunRef longest =
      std::ranges::max(own, {}, [](const RunRef& ref) { return ref.chase().timed_fetches; });
  const auto differs = [&](const RunRef& ref) { return miss_differently(longest, ref, strays); };
  // A set that draws lots misses differently even on the same list, which a bank does not.
  return std::ranges::any_of(own, differs) ||
         (!others.empty() && std::ranges::none_of(others, differs));
}

}  // namespace texprobe::sets
