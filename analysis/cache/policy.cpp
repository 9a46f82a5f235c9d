// Replays fetches from one set through each policy, and keeps the one that predicts them.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>

#include "cache/design.hpp"
#include "evidence/verdicts.hpp"
#include "listing.hpp"

namespace texprobe::analysis {
namespace {

/// The right policy gets all but this share of the fetches right, and another misses far more.
constexpr double most_wrong_fetches = 0.005;

/// A random policy can predict only each run's miss share, to about this.
constexpr double most_random_error = 0.04;

constexpr std::uint32_t most_age = 16;

/// An age is reported only if it ranks among this many, so its error need not be known otherwise.
constexpr std::size_t reported_ranks = 3;

struct Candidate {
  Policy policy = Policy::lru;
  std::uint32_t age = 0;
  double error = 0;

  [[nodiscard]] std::string name() const {
    return name_of(policy) + (policy == Policy::aged ? " " + std::to_string(age) : "");
  }
};

struct Fetches {
  Lines lines;
  std::vector<bool> missed;
};

std::vector<bool> misses_under(const Candidate& candidate, std::uint32_t ways, const Lines& lines) {
  TagStore tags{1, ways, candidate.policy, 1, candidate.age};
  std::vector<bool> missed(lines.size());
  for (std::size_t i = 0; i < lines.size(); ++i) missed[i] = !tags.access(0, lines[i], 0);
  return missed;
}

std::vector<Candidate> ranked_candidates(const std::vector<Fetches>& runs, std::uint32_t ways,
                                         const StrayShare& strays) {
  std::vector<Candidate> candidates{{Policy::lru}, {Policy::fifo}};
  // With two ways, a tree is LRU.
  if (std::has_single_bit(ways) && ways > 2) candidates.push_back({Policy::plru});
  for (std::uint32_t age = 1; age <= most_age; ++age) candidates.push_back({Policy::aged, age});
  std::vector<Candidate> ranked;
  for (Candidate& candidate : candidates) {
    const bool may_drop_out = candidate.policy == Policy::aged && ranked.size() >= reported_ranks;
    for (const Fetches& run : runs) {
      if (may_drop_out && candidate.error > ranked[reported_ranks - 1].error) break;
      candidate.error += wrong_share(misses_under(candidate, ways, run.lines), run.missed, strays) /
                         static_cast<double>(runs.size());
    }
    ranked.insert(std::ranges::upper_bound(ranked, candidate.error, {}, &Candidate::error),
                  candidate);
  }
  return ranked;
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

double share_of(const std::vector<bool>& missed) {
  return static_cast<double>(std::count(missed.begin(), missed.end(), true)) /
         static_cast<double>(missed.size());
}

double wrong_share(const std::vector<bool>& predicted, const std::vector<bool>& missed,
                   const StrayShare& strays) {
  // By what was predicted, and then by what happened. Counting so takes no branch.
  std::array<std::array<std::uint32_t, 2>, 2> counts{};
  for (std::size_t i = 0; i < missed.size(); ++i) ++counts[predicted[i] ? 1 : 0][missed[i] ? 1 : 0];
  const double too_fast = counts[1][0];
  const double too_slow = counts[0][1];
  const auto samples = static_cast<double>(missed.size());
  const double hit_share = 1 - ((too_fast + counts[1][1]) / samples);
  return (too_fast + std::max(0.0, too_slow - (strays.interval.high * hit_share * samples))) /
         samples;
}

FoundPolicy find_policy(const IndexedRecording& recording, const Subject& subject,
                        const FoundSets& sets) {
  FoundPolicy f{new_estimate(quantity::l1_policy, subject)};
  const Runs runs = lists_in(recording, subject, Sweep::policy, sets.map.base);
  cite(f.estimate, runs);
  if (sets.ways.status != Status::ok) return {inherit_failure(f.estimate, sets.ways)};
  if (!runs.lost.empty()) return {disturbed(f.estimate, runs.lost)};
  const std::uint32_t ways = sets.map.ways();
  if (ways == 1) return {undetermined(f.estimate, "a cache with one way has no choice to make")};
  if (runs.empty())
    return {undetermined(f.estimate, "the recording lacks the fetches from one set")};
  std::vector<Fetches> fetches;
  double count = 0;
  for (const RunRef& ref : runs.quiet) {
    fetches.push_back(
        {fetches_of(Chase{ref.experiment()}), slow_fetches(ref.experiment(), ref.measurement())});
    count += ref.experiment().timed_fetches;
  }
  const StrayShare strays = split_after(recording, subject).strays;
  const std::vector<Candidate> ranked = ranked_candidates(fetches, ways, strays);
  for (const Candidate& candidate : ranked)
    if (candidate.policy != Policy::aged || &candidate < &ranked[reported_ranks])
      f.estimate.details.emplace_back(candidate.name() + "/" + std::to_string(ways),
                                      rounded(candidate.error, 4));
  const Candidate& best = ranked.front();
  const auto rival =
      std::ranges::find_if(ranked, [&](const Candidate& c) { return c.policy != best.policy; });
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

}  // namespace texprobe::analysis
