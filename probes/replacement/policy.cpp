// Picks the runs that draw their fetches from one set, and names the policy that predicts them.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>

#include "probes/replacement/replacement.hpp"
#include "probes/sets/sets.hpp"

namespace texprobe::replacement {
namespace {

/// Every path makes the same walks, though through other lines.
std::vector<Misses> simulate_policies(const IndexedRecording& /*recording*/, const SetWalk& walk) {
  return misses_by_policy(walk);
}

}  // namespace

FoundPolicy find_policy(const IndexedRecording& recording, const Subject& subject,
                        const sets::FoundSets& sets) {
  FoundPolicy f{new_estimate(l1_policy, subject)};
  const Runs runs = sets::lists_in(recording, subject, policy_sweep, sets.map.base);
  cite(f.estimate, runs);
  if (sets.ways.status != Status::ok) return {inherit_failure(f.estimate, sets.ways)};
  if (!runs.lost.empty()) return {disturbed(f.estimate, runs.lost)};
  const std::uint32_t ways = sets.map.ways();
  if (ways == 1) return {undetermined(f.estimate, "a cache with one way has no choice to make")};
  if (runs.empty())
    return {undetermined(f.estimate, "the recording lacks the fetches from one set")};
  std::vector<Fetches> fetches;
  fetches.reserve(runs.quiet.size());
  for (const RunRef& ref : runs.quiet) {
    const Lines lines = fetches_of(ref.chase());
    fetches.push_back({lines, slow_fetches(ref.chase(), ref.measurement()),
                       recording.once<simulate_policies>(SetWalk{ways, lines})});
  }
  return fit_policy(f.estimate, fetches, ways, split_after(recording, subject).strays);
}

}  // namespace texprobe::replacement
