#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace texprobe {

/// How many fetches took each number of cycles, the timer's own cost included, from the fewest
/// cycles up. A recording has 50,000 of these, so each is one block of memory.
struct Histogram : std::vector<std::pair<std::uint32_t, std::uint64_t>> {
  using vector::vector;

  /// The count for `cycles`, which starts at 0.
  std::uint64_t& operator[](std::uint32_t cycles) {
    if (empty() || back().first < cycles) return emplace_back(cycles, 0).second;
    const auto bin = std::ranges::lower_bound(*this, cycles, {}, &value_type::first);
    return (bin->first == cycles ? bin : emplace(bin, cycles, 0))->second;
  }

  /// The first bin above `cycles`.
  [[nodiscard]] const_iterator upper_bound(std::uint32_t cycles) const {
    return std::ranges::upper_bound(*this, cycles, {}, &value_type::first);
  }
};

void add_to(Histogram& sum, const Histogram& part);

inline std::uint64_t total(const Histogram& histogram) {
  std::uint64_t fetches = 0;
  for (const auto& [cycles, count] : histogram) fetches += count;
  return fetches;
}

}  // namespace texprobe
