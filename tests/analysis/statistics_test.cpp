#include "analysis/statistics.hpp"

#include <gtest/gtest.h>

#include "probes/core/estimate/runs.hpp"

namespace texprobe::analysis {
namespace {

TEST(statistics, quantiles_count_fetches_and_not_bins) {
  const Histogram histogram{{10, 90}, {20, 9}, {900, 1}};
  EXPECT_EQ(quantile(histogram, 0.5), 10);
  EXPECT_EQ(quantile(histogram, 0.95), 20);
  EXPECT_EQ(quantile(histogram, 1), 900);
  EXPECT_EQ(count_above(histogram, 10), 10);
}

TEST(statistics, trimming_drops_an_outlier) {
  const Histogram histogram{{10, 5}, {20, 4}, {900, 1}};
  EXPECT_DOUBLE_EQ(trimmed_mean(histogram, 0), 103);
  EXPECT_DOUBLE_EQ(trimmed_mean(histogram, 0.1), 15);
}

TEST(statistics, the_interval_of_a_mean_is_two_standard_errors) {
  const Interval interval = trimmed_mean_interval({{90, 50}, {110, 50}}, 0);
  EXPECT_NEAR(interval.low, 98.04, 0.001);
  EXPECT_NEAR(interval.high, 101.96, 0.001);
}

TEST(statistics, wilsons_interval_matches_the_tables) {
  EXPECT_NEAR(share_interval(50, 100).low, 0.4038, 0.0001);
  EXPECT_NEAR(share_interval(0, 10).high, 0.2775, 0.0001);
}

TEST(modes, the_split_follows_the_modes_at_any_scale) {
  EXPECT_EQ(split_between({{10, 100}}, {{30, 100}}), 20);
  EXPECT_EQ(split_between({{1000, 98}, {9000, 2}}, {{3000, 100}}), 2000);
}

TEST(modes, overlapping_modes_have_no_split) {
  EXPECT_FALSE(split_between({{80, 50}, {120, 50}}, {{110, 50}, {160, 50}}));
  EXPECT_FALSE(split_between({{100, 50}}, {{102, 50}}));
}

}  // namespace
}  // namespace texprobe::analysis
