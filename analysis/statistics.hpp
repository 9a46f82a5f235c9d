#pragma once

#include <cstdint>
#include <vector>

#include "analysis/histogram.hpp"

namespace texprobe {

/// A normal variable stays within this many standard deviations 95% of the time.
inline constexpr double z95 = 1.96;

struct Interval {
  double low = 0;
  double high = 0;
};

/// The smallest time that at least `share` of the fetches do not exceed; 0 if there are none.
std::uint32_t quantile(const Histogram& histogram, double share);

/// The mean of the fetches between the quantiles `trim` and 1 - `trim`; 0 if there are none.
double trimmed_mean(const Histogram& histogram, double trim);

/// The 95% interval of `trimmed_mean`, from the winsorized variance.
Interval trimmed_mean_interval(const Histogram& histogram, double trim);

/// `histogram` without the slowest `share` of its fetches.
Histogram without_slowest(Histogram histogram, double share);

/// The fetches that took more than `cycles`.
std::uint64_t count_above(const Histogram& histogram, std::uint32_t cycles);

/// 0 if there are no values.
double median(std::vector<double> values);

/// Wilson's 95% interval for the share behind `count` in `trials`.
Interval share_interval(std::uint64_t count, std::uint64_t trials);

/// `value` to `decimals` places.
double rounded(double value, int decimals);

/// `value` to `digits` significant digits.
double significant(double value, int digits);

}  // namespace texprobe
