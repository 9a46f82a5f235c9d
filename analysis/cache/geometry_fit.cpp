// Replays walks through caches of each number of ways and each policy, and keeps those that
// predict the samples.

#include <algorithm>
#include <cmath>

#include "analysis/cache/policy_fit.hpp"
#include "analysis/cache/tag_store.hpp"

namespace texprobe {

namespace {

/// Candidates with more ways than this are slow to replay and much alike. They are tried only if
/// the fully associative cache, which stands for them all, fits.
constexpr std::uint32_t most_ways = 32;

/// A deterministic policy fits if it gets all but this share of the samples right. Outliers
/// stay below it, and a wrong policy or number of ways is far above.
constexpr double most_wrong_samples = 0.02;

/// A random policy can predict only each run's miss share. It fits if the root mean square of the
/// errors stays below this, which is twice what chance gives for 512 samples.
constexpr double most_share_error = 0.045;

/// A random policy's miss shares are averaged over this many replays.
constexpr std::uint64_t random_replays = 2;

struct Fit {
  Policy policy = Policy::lru;
  std::uint32_t ways = 0;
  /// The share of samples mispredicted; for the random policy, the error in the miss shares.
  double error = 0;

  [[nodiscard]] bool holds() const {
    return error <= (policy == Policy::random ? most_share_error : most_wrong_samples);
  }
};

Misses replay(const Walked& trace, const Geometry& geometry, const Fit& candidate,
              std::uint64_t seed) {
  TagStore tags{geometry.lines / candidate.ways, candidate.ways, candidate.policy, seed};
  Misses missed;
  for (std::size_t i = 0; i < trace.texels.size(); ++i) {
    const std::uint32_t texel = trace.texels[i];
    const bool hit = tags.access(texel / geometry.line_texels,
                                 texel % geometry.line_texels / geometry.sector_texels);
    if (i + trace.missed.size() >= trace.texels.size()) missed.push_back(hit ? 0 : 1);
  }
  return missed;
}

double error_of(const Fit& candidate, const std::vector<Walked>& traces, const Geometry& geometry) {
  double sum = 0;
  for (const Walked& trace : traces) {
    if (candidate.policy == Policy::random) {
      double predicted = 0;
      for (std::uint64_t seed = 0; seed < random_replays; ++seed)
        predicted += share_of(replay(trace, geometry, candidate, seed)) / random_replays;
      predicted += (1 - predicted) * geometry.strays.share;
      sum += std::pow(predicted - share_of(trace.missed), 2);
    } else {
      sum += wrong_share(replay(trace, geometry, candidate, 0), trace.missed, geometry.strays);
    }
  }
  const double mean = sum / static_cast<double>(traces.size());
  return candidate.policy == Policy::random ? std::sqrt(mean) : mean;
}

std::vector<Fit> fit_candidates(const std::vector<Walked>& traces, const Geometry& geometry) {
  std::vector<Fit> fits;
  for (const Policy policy : {Policy::lru, Policy::fifo, Policy::random}) {
    Fit full{.policy = policy, .ways = geometry.lines};
    full.error = error_of(full, traces, geometry);
    // With one way there is no choice, so all policies are the same one.
    for (std::uint32_t ways = policy == Policy::lru ? 1 : 2; ways < geometry.lines; ++ways) {
      if (geometry.lines % ways != 0 || (ways > most_ways && !full.holds())) continue;
      Fit fit{.policy = policy, .ways = ways};
      fit.error = error_of(fit, traces, geometry);
      fits.push_back(fit);
    }
    fits.push_back(full);
  }
  return fits;
}

Estimates conclude(Estimate ways, Estimate policy, std::vector<Fit> fits) {
  for (const Fit& fit : fits) {
    policy.details.emplace_back(name_of(fit.policy) + "/" + std::to_string(fit.ways),
                                rounded(fit.error, 3));
  }
  ways.details = policy.details;
  std::erase_if(fits, [](const Fit& fit) { return !fit.holds(); });
  if (fits.empty()) {
    const std::string reason =
        "no candidate predicts the samples; the sets may be hashed, or the policy may be another";
    return {undetermined(ways, reason), undetermined(policy, reason)};
  }
  // Predicting every sample is far stronger evidence than matching a few shares.
  if (fits.front().policy != Policy::random)
    std::erase_if(fits, [](const Fit& fit) { return fit.policy == Policy::random; });
  const auto all_share = [&](auto field) {
    return std::ranges::all_of(fits,
                               [&](const Fit& fit) { return fit.*field == fits.front().*field; });
  };
  const double count = fits.front().ways;
  ways = all_share(&Fit::ways) && fits.front().policy != Policy::random
             ? found(ways, count, {count, count})
             : undetermined(ways, "the samples suit more than one number of ways");
  if (fits.front().ways == 1)
    return {ways, undetermined(policy, "a cache with one way has no choice to make")};
  if (!all_share(&Fit::policy))
    return {ways, undetermined(policy, "the samples suit more than one policy")};
  policy.status = Status::ok;
  policy.value = name_of(fits.front().policy);
  return {ways, policy};
}

}  // namespace

Estimates fit_geometry(const Estimate& ways, const Estimate& policy,
                       const std::vector<Walked>& walks, const Geometry& geometry) {
  return conclude(ways, policy, fit_candidates(walks, geometry));
}

}  // namespace texprobe
