// Replays fetches from one set through each policy, and keeps the one that predicts them.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "analysis/cache/policy_fit.hpp"
#include "analysis/cache/tag_store.hpp"

namespace texprobe {

namespace {

/// The right policy gets all but this share of the fetches right, and another misses far more.
constexpr double most_wrong_fetches = 0.005;

/// A random policy can predict only each run's miss share, to about this.
constexpr double most_random_error = 0.04;

constexpr std::uint32_t most_age = 16;

/// An age is reported only if it ranks among this many, so its error need not be known otherwise.
constexpr std::size_t reported_ranks = 3;

struct PolicyCandidate {
  Policy policy = Policy::lru;
  std::uint32_t age = 0;
  double error = 0;

  [[nodiscard]] std::string name() const {
    return name_of(policy) + (policy == Policy::aged ? " " + std::to_string(age) : "");
  }
};

std::vector<bool> misses_under(const PolicyCandidate& candidate, std::uint32_t ways,
                               const std::vector<std::uint32_t>& lines) {
  TagStore tags{1, ways, candidate.policy, 1, candidate.age};
  std::vector<bool> missed(lines.size());
  for (std::size_t i = 0; i < lines.size(); ++i) missed[i] = !tags.access(0, lines[i], 0);
  return missed;
}

std::vector<PolicyCandidate> ranked_candidates(const std::vector<Fetches>& runs, std::uint32_t ways,
                                               const StrayShare& strays) {
  std::vector<PolicyCandidate> candidates{{Policy::lru}, {Policy::fifo}};
  // With two ways, a tree is LRU.
  if (std::has_single_bit(ways) && ways > 2) candidates.push_back({Policy::plru});
  for (std::uint32_t age = 1; age <= most_age; ++age) candidates.push_back({Policy::aged, age});
  std::vector<PolicyCandidate> ranked;
  for (PolicyCandidate& candidate : candidates) {
    const bool may_drop_out = candidate.policy == Policy::aged && ranked.size() >= reported_ranks;
    for (const Fetches& run : runs) {
      if (may_drop_out && candidate.error > ranked[reported_ranks - 1].error) break;
      candidate.error += wrong_share(misses_under(candidate, ways, run.lines), run.missed, strays) /
                         static_cast<double>(runs.size());
    }
    ranked.insert(std::ranges::upper_bound(ranked, candidate.error, {}, &PolicyCandidate::error),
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
  auto prediction = predicted.begin();
  for (const bool miss : missed) ++counts[*prediction++ ? 1 : 0][miss ? 1 : 0];
  const double too_fast = counts[1][0];
  const double too_slow = counts[0][1];
  const auto samples = static_cast<double>(missed.size());
  const double hit_share = 1 - ((too_fast + counts[1][1]) / samples);
  return (too_fast + std::max(0.0, too_slow - (strays.interval.high * hit_share * samples))) /
         samples;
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
