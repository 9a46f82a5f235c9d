#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analysis/cache/policy.hpp"
#include "analysis/modes.hpp"

/// Finding a replacement policy by simulating each candidate.
namespace texprobe {

/// The share of fetches that are `predicted` wrongly. A
/// stray can make a hit look like a miss, but nothing makes a miss look like a hit.
double wrong_share(const Misses& predicted, const Misses& missed, const StrayShare& strays);

double share_of(const Misses& missed);

/// Fetches from one set. Its lines are numbered as they first come, since a policy knows no more of
/// them.
struct SetWalk {
  SetWalk(std::uint32_t set_ways, const std::vector<std::uint32_t>& lines);

  std::uint32_t ways;
  std::vector<std::uint32_t> numbers;

  auto operator<=>(const SetWalk&) const = default;
};

/// The misses of `walk` under each policy that `fit_policy` ranks.
std::vector<Misses> misses_by_policy(const SetWalk& walk);

/// The lines that one run fetched from one set, and which of those fetches missed.
struct Fetches {
  std::vector<std::uint32_t> lines;
  Misses missed;
  /// Their `misses_by_policy`.
  std::span<const Misses> predicted;
};

struct FoundPolicy {
  Estimate estimate;
  Policy policy = Policy::lru;
  std::uint32_t age = 0;
};

/// Concludes `estimate` with the policy by which a set of `ways` lines gives those misses.
FoundPolicy fit_policy(const Estimate& estimate, const std::vector<Fetches>& fetches,
                       std::uint32_t ways, const StrayShare& strays);

struct Geometry {
  std::uint32_t lines = 0;
  std::uint32_t line_texels = 0;
  std::uint32_t sector_texels = 0;
  StrayShare strays;
};

/// One run: the texels fetched, warm-up first, and which of the timed ones missed.
struct Walked {
  std::vector<std::uint32_t> texels;
  Misses missed;
};

/// Concludes `ways` and `policy` for a cache whose sets take successive lines in turn.
Estimates fit_geometry(const Estimate& ways, const Estimate& policy,
                       const std::vector<Walked>& walks, const Geometry& geometry);

}  // namespace texprobe
