#include "analysis/histogram.hpp"

namespace texprobe {

void add_to(Histogram& sum, const Histogram& part) {
  // Like histograms have most bins in common, so those that are new wait at the end.
  const std::ptrdiff_t known = std::ssize(sum);
  if (known == 0) sum.reserve(2 * part.size());
  std::ptrdiff_t own = 0;
  for (const auto& [cycles, count] : part) {
    while (own < known && sum.begin()[own].first < cycles) ++own;
    if (own < known && sum.begin()[own].first == cycles)
      sum.begin()[own].second += count;
    else
      sum.emplace_back(cycles, count);
  }
  std::ranges::inplace_merge(sum, sum.begin() + known);
}

}  // namespace texprobe
