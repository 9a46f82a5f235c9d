#include "analysis/statistics.hpp"

#include <algorithm>
#include <cmath>

namespace texprobe {

std::uint32_t quantile(const Histogram& histogram, double share) {
  const double wanted = share * static_cast<double>(total(histogram));
  double seen = 0;
  for (const auto& [cycles, count] : histogram) {
    seen += static_cast<double>(count);
    if (seen >= wanted) return cycles;
  }
  return 0;
}

double trimmed_mean(const Histogram& histogram, double trim) {
  const auto fetches = static_cast<double>(total(histogram));
  if (fetches == 0) return 0;
  double sum = 0;
  double seen = 0;
  for (const auto& [cycles, count] : histogram) {
    const double from = std::max(seen, trim * fetches);
    seen += static_cast<double>(count);
    sum += cycles * std::max(0.0, std::min(seen, (1 - trim) * fetches) - from);
  }
  return sum / ((1 - (2 * trim)) * fetches);
}

Interval trimmed_mean_interval(const Histogram& histogram, double trim) {
  const auto fetches = static_cast<double>(total(histogram));
  if (fetches == 0) return {};
  const double mean = trimmed_mean(histogram, trim);
  const std::uint32_t least = quantile(histogram, trim);
  const std::uint32_t most = quantile(histogram, 1 - trim);
  double squares = 0;
  for (const auto& [cycles, count] : histogram) {
    const double deviation = std::clamp(cycles, least, most) - mean;
    squares += static_cast<double>(count) * deviation * deviation;
  }
  const double margin = z95 * std::sqrt(squares) / ((1 - (2 * trim)) * fetches);
  return {.low = mean - margin, .high = mean + margin};
}

Histogram without_slowest(Histogram histogram, double share) {
  auto left = static_cast<std::uint64_t>(share * static_cast<double>(total(histogram)));
  while (left > 0 && !histogram.empty()) {
    const auto slowest = std::prev(histogram.end());
    const std::uint64_t taken = std::min(left, slowest->second);
    left -= taken;
    slowest->second -= taken;
    if (slowest->second == 0) histogram.erase(slowest);
  }
  return histogram;
}

std::uint64_t count_above(const Histogram& histogram, std::uint32_t cycles) {
  std::uint64_t count = 0;
  for (auto bin = histogram.upper_bound(cycles); bin != histogram.end(); ++bin)
    count += bin->second;
  return count;
}

double median(std::vector<double> values) {
  if (values.empty()) return 0;
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

Interval share_interval(std::uint64_t count, std::uint64_t trials) {
  if (trials == 0) return {.low = 0, .high = 1};
  const auto k = static_cast<double>(count);
  const auto n = static_cast<double>(trials);
  const double centre = (k + (z95 * z95 / 2)) / (n + (z95 * z95));
  const double margin = z95 * std::sqrt((k * (n - k) / n) + (z95 * z95 / 4)) / (n + (z95 * z95));
  return {.low = std::max(0.0, centre - margin), .high = std::min(1.0, centre + margin)};
}

double rounded(double value, int decimals) {
  const double scale = std::pow(10.0, decimals);
  return std::round(value * scale) / scale;
}

double significant(double value, int digits) {
  if (!std::isnormal(value)) return value;
  const int decimals = digits - 1 - static_cast<int>(std::floor(std::log10(std::abs(value))));
  return rounded(value, std::max(0, decimals));
}

}  // namespace texprobe
