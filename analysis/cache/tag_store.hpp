#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "analysis/cache/policy.hpp"
#include "analysis/random.hpp"

namespace texprobe {

/// The tags of a set-associative, sectored cache. Its user says which set a line belongs to.
/// The model is built on it, and the analysis tries it against what a device did.
class TagStore {
 public:
  static constexpr std::uint32_t no_line = UINT32_MAX;

  /// `Policy::plru` needs a power of two of `ways`, up to 64. `age` is for `Policy::aged`.
  TagStore(std::uint32_t sets, std::uint32_t ways, Policy policy, std::uint64_t seed,
           std::uint32_t age = 0)
      : sets_{sets},
        ways_{ways},
        policy_{policy},
        age_{age},
        random_{seed},
        lines_(std::size_t{sets} * ways, no_line),
        sectors_(lines_.size()),
        stamps_(policy == Policy::aged ? lines_.size() : 0),
        states_(sets) {}

  /// Whether `sector` (below 32) of `line` was present in the set `line % sets`. Afterwards it is.
  bool access(std::uint32_t line, std::uint32_t sector) {
    return access(line % sets_, line, sector);
  }

  /// The same in `set`.
  bool access(std::uint32_t set, std::uint32_t line, std::uint32_t sector) {
    const std::size_t first = std::size_t{set} * ways_;
    std::size_t way = way_of(line, lines_of(set));
    const bool present = way < ways_;
    if (!present) way = is_full(set) ? victim_in(set) : way_of(no_line, lines_of(set));
    const std::uint32_t had = present ? sectors_[first + way] : 0;
    if (policy_ == Policy::plru)
      turn_tree(set, way);
    else if (!present || policy_ == Policy::lru || policy_ == Policy::aged)
      way = move_up(set, way, present);
    lines_[first + way] = line;
    sectors_[first + way] = had | (1U << sector);
    return (had >> sector) % 2 != 0;
  }

  [[nodiscard]] bool holds(std::uint32_t set, std::uint32_t line) const {
    return way_of(line, lines_of(set)) < ways_;
  }

  [[nodiscard]] bool is_full(std::uint32_t set) const {
    return policy_ == Policy::plru ? !holds(set, no_line) : lines_of(set).back() != no_line;
  }

  /// The tag that `set` would give up next, or null if it is empty. Writing `no_line` evicts it.
  std::uint32_t* victim_of(std::uint32_t set) {
    const std::span lines = std::span{lines_}.subspan(std::size_t{set} * ways_, ways_);
    if (policy_ == Policy::plru && is_full(set)) return &lines[victim_in(set)];
    for (std::size_t way = ways_; way-- > 0;)
      if (lines[way] != no_line) return &lines[way];
    return nullptr;
  }

  /// How many sectors each line of `set` has.
  [[nodiscard]] std::vector<std::uint32_t> sectors_in(std::uint32_t set) const {
    std::vector<std::uint32_t> counts;
    for (std::size_t i = std::size_t{set} * ways_; i < (std::size_t{set} + 1) * ways_; ++i)
      if (lines_[i] != no_line)
        counts.push_back(static_cast<std::uint32_t>(std::popcount(sectors_[i])));
    return counts;
  }

  void clear() { std::ranges::fill(lines_, no_line); }

 private:
  /// Except under a tree, a set is kept with its next victim last, and empty ways behind all
  /// others.
  [[nodiscard]] std::span<const std::uint32_t> lines_of(std::uint32_t set) const {
    return std::span{lines_}.subspan(std::size_t{set} * ways_, ways_);
  }

  std::size_t victim_in(std::uint32_t set) {
    if (policy_ == Policy::random) return random_.below(ways_);
    if (policy_ != Policy::plru) return ways_ - 1;
    std::size_t node = 1;
    while (node < ways_) node = (2 * node) + ((states_[set] >> node) % 2);
    return node - ways_;
  }

  /// Points each node above `way` at its other child.
  void turn_tree(std::uint32_t set, std::size_t way) {
    for (std::size_t node = ways_ + way; node > 1; node /= 2) {
      const std::uint64_t bit = std::uint64_t{1} << (node / 2);
      states_[set] = node % 2 == 0 ? states_[set] | bit : states_[set] & ~bit;
    }
  }

  /// Frees the place that the line in `way` now deserves, and returns it.
  std::size_t move_up(std::uint32_t set, std::size_t way, bool hit) {
    const std::size_t first = std::size_t{set} * ways_;
    std::uint32_t* const lines = &lines_[first];
    std::uint32_t* const sectors = &sectors_[first];
    if (policy_ != Policy::aged) {
      std::shift_right(lines, lines + way + 1, 1);
      std::shift_right(sectors, sectors + way + 1, 1);
      return 0;
    }
    // Stamps are kept `age_` too high, so that none is negative. They fall from way to way.
    const std::uint64_t stamp = hit ? ++states_[set] + age_ : states_[set];
    std::uint64_t* const stamps = &stamps_[first];
    for (; way > 0 && stamps[way - 1] <= stamp; --way) {
      stamps[way] = stamps[way - 1];
      lines[way] = lines[way - 1];
      sectors[way] = sectors[way - 1];
    }
    stamps[way] = stamp;
    return way;
  }

  /// The position of `line` in `set`, or else the set's size. A fully associative set has thousands
  /// of ways, so it skips whole blocks with a loop that the compiler can vectorize.
  static std::size_t way_of(std::uint32_t line, std::span<const std::uint32_t> set) {
    constexpr std::size_t block = 64;
    std::size_t way = 0;
    for (; way + block <= set.size(); way += block) {
      std::uint32_t matches = 0;
      for (std::size_t i = 0; i < block; ++i) matches += set[way + i] == line ? 1 : 0;
      if (matches != 0) break;
    }
    while (way < set.size() && set[way] != line) ++way;
    return way;
  }

  std::uint32_t sets_;
  std::uint32_t ways_;
  Policy policy_;
  std::uint32_t age_;
  Random random_;
  std::vector<std::uint32_t> lines_;
  std::vector<std::uint32_t> sectors_;
  std::vector<std::uint64_t> stamps_;
  /// Each set's clock, or its tree.
  std::vector<std::uint64_t> states_;
};

}  // namespace texprobe
