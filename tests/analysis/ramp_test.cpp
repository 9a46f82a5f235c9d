#include "analysis/curves/curves.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <functional>

#include "model_runs.hpp"

namespace texprobe::analysis {
namespace {

using namespace texprobe::testing;

/// One lap at each number of lines, of a 4-way LRU cache of 1,800 lines, plus `strays`.
Ramp four_way_ramp(std::uint64_t first, std::uint64_t last, std::uint64_t step = 1,
                   const std::function<std::uint64_t(std::uint64_t)>& strays = {}) {
  Ramp ramp;
  for (std::uint64_t lines = first; lines <= last; lines += step) {
    const std::uint64_t misses =
        (lines > 1800 ? 5 * (lines - 1800) : 0) + (strays ? strays(lines) : 0);
    ramp.push_back({lines, std::min(lines, misses), lines, {ramp.size()}});
  }
  return ramp;
}

TEST(ramp, the_capacity_is_the_last_size_before_the_misses) {
  const Estimate onset = find_onset({}, four_way_ramp(1000, 2400));
  EXPECT_EQ(ok_number(onset), 1800);
  EXPECT_EQ(low_of(onset), 1800);
  EXPECT_EQ(high_of(onset), 1801);
  EXPECT_THAT(onset.evidence, ::testing::ElementsAre(800, 801));
}

TEST(ramp, stray_misses_below_the_ramp_do_not_count) {
  const auto strays = [](std::uint64_t lines) { return lines < 1300 ? 0 : 4 + (lines % 5); };
  const Estimate onset = find_onset({}, four_way_ramp(1000, 2400, 1, strays));
  EXPECT_NEAR(ok_number(onset), 1800, 2);
  EXPECT_LE(low_of(onset), 1800);
  EXPECT_GE(high_of(onset), 1800);
}

TEST(ramp, one_wiped_point_below_the_ramp_does_not_count) {
  const auto wiped = [](std::uint64_t lines) { return lines == 1200 ? lines : 0; };
  EXPECT_EQ(ok_number(find_onset({}, four_way_ramp(1000, 2400, 10, wiped))), 1800);
}

TEST(ramp, capacity_is_a_lower_bound_when_no_footprint_misses) {
  const Estimate onset = find_onset({}, four_way_ramp(100, 1500, 100));
  EXPECT_EQ(onset.status, Status::lower_bound);
  EXPECT_EQ(onset.value, Value{1500.0});
}

TEST(ramp, capacity_is_a_lower_bound_when_the_steps_are_coarse) {
  const Estimate onset = find_onset({}, four_way_ramp(200, 4000, 1000));
  EXPECT_EQ(onset.status, Status::lower_bound);
  EXPECT_EQ(low_of(onset), 1200);
  EXPECT_EQ(high_of(onset), 2200);
}

TEST(ramp, a_sweep_that_starts_beyond_the_cache_decides_nothing) {
  const Estimate onset = find_onset({}, four_way_ramp(2000, 4000, 100));
  EXPECT_EQ(onset.status, Status::undetermined);
  EXPECT_EQ(onset.value, Value{});
}

TEST(ramp, half_the_lines_miss_at_ten_ninths_of_a_four_way_cache) {
  EXPECT_NEAR(ok_number(find_half_miss({}, four_way_ramp(1000, 2400, 30))), 2000, 1);
}

}  // namespace
}  // namespace texprobe::analysis
