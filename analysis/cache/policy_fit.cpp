// Replays fetches from one set through each policy, and keeps the one that predicts them.

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>

#include "analysis/cache/policy_fit.hpp"
#include "analysis/cache/tag_store.hpp"

namespace texprobe {

namespace {

/// The right policy gets all but this share of the fetches right, and another misses far more.
constexpr double most_wrong_fetches = 0.005;

/// A random policy can predict only each run's miss share, to about this.
constexpr double most_random_error = 0.04;

constexpr std::uint32_t most_age = 16;

/// An age is reported only if it ranks among this many.
constexpr std::size_t reported_ranks = 3;

struct PolicyCandidate {
  Policy policy = Policy::lru;
  std::uint32_t age = 0;
  double error = 0;

  [[nodiscard]] std::string name() const {
    return name_of(policy) + (policy == Policy::aged ? " " + std::to_string(age) : "");
  }
};

Misses misses_under(const PolicyCandidate& candidate, std::uint32_t ways,
                    const std::vector<std::uint32_t>& lines) {
  TagStore tags{1, ways, candidate.policy, 1, candidate.age};
  Misses missed(lines.size());
  for (std::size_t i = 0; i < lines.size(); ++i) missed[i] = tags.access(0, lines[i], 0) ? 0 : 1;
  return missed;
}

std::vector<PolicyCandidate> candidates_for(std::uint32_t ways) {
  std::vector<PolicyCandidate> candidates{{Policy::lru}, {Policy::fifo}};
  // With two ways, a tree is LRU.
  if (std::has_single_bit(ways) && ways > 2) candidates.push_back({Policy::plru});
  for (std::uint32_t age = 1; age <= most_age; ++age) candidates.push_back({Policy::aged, age});
  return candidates;
}

std::vector<PolicyCandidate> ranked_candidates(const std::vector<Fetches>& runs, std::uint32_t ways,
                                               const StrayShare& strays) {
  std::vector<PolicyCandidate> candidates = candidates_for(ways);
  for (const Fetches& run : runs)
    for (std::size_t i = 0; i < candidates.size(); ++i)
      candidates[i].error +=
          wrong_share(run.predicted[i], run.missed, strays) / static_cast<double>(runs.size());
  std::ranges::stable_sort(candidates, {}, &PolicyCandidate::error);
  return candidates;
}

/// Whether the same fetches missed differently twice, and every run as often as chance would have
/// it.
bool is_random(const std::vector<Fetches>& runs, std::uint32_t ways, const StrayShare& strays) {
  bool varies = false;
  for (const Fetches& run : runs) {
    double expected = share_of(misses_under({Policy::random}, ways, run.lines));
    expected += (1 - expected) * strays.share;
    if (std::abs(expected - share_of(run.missed)) > most_random_error) return false;
    for (const Fetches& other : runs)
      if (other.lines == run.lines && wrong_share(other.missed, run.missed, {}) >
                                          most_wrong_fetches + (3 * strays.interval.high))
        varies = true;
  }
  return varies;
}

}  // namespace

double share_of(const Misses& missed) {
  return std::accumulate(missed.begin(), missed.end(), 0U) / static_cast<double>(missed.size());
}

double wrong_share(const Misses& predicted, const Misses& missed, const StrayShare& strays) {
  std::uint32_t due = 0;
  std::uint32_t seen = 0;
  std::uint32_t both = 0;
  for (std::size_t i = 0; i < missed.size(); ++i) {
    due += predicted[i];
    seen += missed[i];
    both += static_cast<std::uint32_t>(predicted[i] & missed[i]);
  }
  const double too_fast = due - both;
  const double too_slow = seen - both;
  const auto samples = static_cast<double>(missed.size());
  const double hit_share = 1 - (due / samples);
  return (too_fast + std::max(0.0, too_slow - (strays.interval.high * hit_share * samples))) /
         samples;
}

SetWalk::SetWalk(std::uint32_t set_ways, const std::vector<std::uint32_t>& lines) : ways{set_ways} {
  std::map<std::uint32_t, std::uint32_t> known;
  for (const std::uint32_t line : lines)
    numbers.push_back(
        known.try_emplace(line, static_cast<std::uint32_t>(known.size())).first->second);
}

std::vector<Misses> misses_by_policy(const SetWalk& walk) {
  std::vector<Misses> misses;
  for (const PolicyCandidate& candidate : candidates_for(walk.ways))
    misses.push_back(misses_under(candidate, walk.ways, walk.numbers));
  return misses;
}

FoundPolicy fit_policy(const Estimate& estimate, const std::vector<Fetches>& fetches,
                       std::uint32_t ways, const StrayShare& strays) {
  FoundPolicy f{estimate};
  double count = 0;
  for (const Fetches& run : fetches) count += static_cast<double>(run.lines.size());
  const std::vector<PolicyCandidate> ranked = ranked_candidates(fetches, ways, strays);
  for (const PolicyCandidate& candidate : ranked)
    if (candidate.policy != Policy::aged || &candidate < &ranked[reported_ranks])
      f.estimate.details.emplace_back(candidate.name() + "/" + std::to_string(ways),
                                      rounded(candidate.error, 4));
  const PolicyCandidate& best = ranked.front();
  const auto rival = std::ranges::find_if(
      ranked, [&](const PolicyCandidate& c) { return c.policy != best.policy; });
  if (best.error <= most_wrong_fetches && rival->error <= (2 * best.error) + (5 / count))
    return {undetermined(f.estimate, "the samples suit more than one policy")};
  if (best.error > most_wrong_fetches && !is_random(fetches, ways, strays))
    return {undetermined(f.estimate, "no candidate predicts the fetches from one set; the best, " +
                                         best.name() + ", is wrong for " +
                                         in_tenths(100 * best.error) + "%")};
  f.policy = best.error > most_wrong_fetches ? Policy::random : best.policy;
  f.estimate.status = Status::ok;
  f.estimate.value = name_of(f.policy);
  if (f.policy == Policy::aged) {
    f.age = best.age;
    f.estimate.details.emplace_back("age", 1.0 * f.age);
  }
  return f;
}

}  // namespace texprobe
