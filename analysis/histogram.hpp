#pragma once

#include <cstdint>
#include <map>

namespace texprobe {

/// How many fetches took each number of cycles, the timer's own cost included.
using Histogram = std::map<std::uint32_t, std::uint64_t>;

inline void add_to(Histogram& sum, const Histogram& part) {
  for (const auto& [cycles, count] : part) sum[cycles] += count;
}

inline std::uint64_t total(const Histogram& histogram) {
  std::uint64_t fetches = 0;
  for (const auto& [cycles, count] : histogram) fetches += count;
  return fetches;
}

}  // namespace texprobe
