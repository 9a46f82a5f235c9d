#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "texprobe/detail/random.hpp"
#include "texprobe/policy.hpp"

namespace texprobe::detail {

/// The tags of a set-associative, sectored cache. Line n belongs to set n % sets.
/// The model is built on it, and the analysis tries it against ordered samples.
class TagStore {
 public:
  TagStore(std::uint32_t sets, std::uint32_t ways, Policy policy, std::uint64_t seed)
      : sets_{sets}, ways_{ways}, policy_{policy}, random_{seed}, tags_(std::size_t{sets} * ways) {}

  /// Whether `sector` (below 32) of `line` was present. Afterwards it is.
  bool access(std::uint32_t line, std::uint32_t sector) {
    // A set is kept with its next victim last, and empty ways behind all others.
    const std::span set = std::span{tags_}.subspan(std::size_t{line % sets_} * ways_, ways_);
    auto way = std::ranges::find(set, line, &Tag::line);
    const bool present = way != set.end();
    if (!present) {
      const bool draw = policy_ == Policy::random && set.back().line != no_line;
      way = set.begin() + static_cast<std::ptrdiff_t>(draw ? random_.below(ways_) : ways_ - 1);
    }
    const std::uint32_t had = present ? way->sectors : 0;
    if (!present || policy_ == Policy::lru) {
      std::move_backward(set.begin(), way, way + 1);
      way = set.begin();
    }
    *way = {.line = line, .sectors = had | (1U << sector)};
    return (had >> sector) % 2 != 0;
  }

  void clear() { std::ranges::fill(tags_, Tag{}); }

 private:
  static constexpr std::uint32_t no_line = UINT32_MAX;

  struct Tag {
    std::uint32_t line = no_line;
    std::uint32_t sectors = 0;
  };

  std::uint32_t sets_;
  std::uint32_t ways_;
  Policy policy_;
  Random random_;
  std::vector<Tag> tags_;
};

}  // namespace texprobe::detail
