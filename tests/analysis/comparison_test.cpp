#include "texprobe/comparison.hpp"

#include <gmock/gmock.h>

#include "analysis/compare/likeness.hpp"

namespace texprobe {
namespace {

using ::testing::ElementsAre;

Findings with(Value value, Value low, Value high, SourceKind kind = SourceKind::simulated) {
  Findings findings;
  findings.source.kind = kind;
  Estimate& estimate = findings.estimates.emplace_back();
  estimate.name = "l2.latency";
  estimate.status = value == Value{} ? Status::undetermined : Status::ok;
  estimate.value = std::move(value);
  estimate.low = std::move(low);
  estimate.high = std::move(high);
  return findings;
}

std::vector<bool> marks(const std::vector<Findings>& findings,
                        const ComparisonOptions& options = {}) {
  const Comparison comparison = compare(findings, options);
  std::vector<bool> marked;
  for (const Comparison::Cell& cell : comparison.rows.at(0).cells) marked.push_back(cell.differs);
  return marked;
}

TEST(comparison, marks_only_what_lies_beyond_the_intervals) {
  EXPECT_THAT(marks({with(10.0, 8.0, 12.0), with(14.0, 12.0, 16.0), with(30.0, 29.0, 31.0),
                     with({}, {}, {}), with(11.0, 11.0, 12.0)}),
              ElementsAre(false, false, true, false, false));
}

TEST(comparison, cannot_tell_by_wide_intervals_bounds_or_values_far_apart) {
  const auto likeness = [](const Findings& other, const ComparisonOptions& options = {}) {
    const Comparison comparison = compare(std::vector{with(100.0, 92.0, 108.0), other}, options);
    return likeness_of(comparison, comparison.rows.at(0));
  };
  EXPECT_EQ(likeness(with(104.0, 100.0, 108.0)), Likeness::agreeing);
  EXPECT_EQ(likeness(with(100.0, 70.0, 130.0)), Likeness::coarse);
  EXPECT_EQ(likeness(with(116.0, 107.0, 125.0)), Likeness::coarse);
  EXPECT_EQ(likeness(with(116.0, 107.0, 125.0), {.margin = 0.2, .only = {}}), Likeness::agreeing);
  Findings bound = with(100.0, 100.0, {});
  bound.estimates.front().status = Status::lower_bound;
  EXPECT_EQ(likeness(bound), Likeness::coarse);
}

TEST(comparison, lists_the_largest_difference_first) {
  std::vector both{with(100.0, 100.0, 100.0), with(103.0, 103.0, 103.0)};
  both[0].estimates.push_back(both[0].estimates.front());
  both[1].estimates.push_back(with(60.0, 60.0, 60.0).estimates.front());
  for (Findings& findings : both) findings.estimates.back().name = "dram.latency";
  const Comparison comparison = compare(both);
  EXPECT_EQ(rows_of(comparison, Likeness::differing).at(0)->name, "dram.latency");
}

TEST(comparison, finds_two_that_are_apart_though_both_meet_the_first) {
  EXPECT_THAT(marks({with(10.0, 5.0, 15.0), with(6.0, 5.0, 7.0), with(14.0, 13.0, 15.0)}),
              ElementsAre(false, false, true));
}

TEST(comparison, a_lower_bound_differs_only_from_what_is_below_it) {
  EXPECT_THAT(marks({with(64.0, 64.0, {}), with(900.0, 890.0, 910.0), with(20.0, 19.0, 21.0)}),
              ElementsAre(false, false, true));
}

TEST(comparison, shapes_must_be_equal_and_ties_must_share_a_name) {
  EXPECT_THAT(marks({with(Coord{8, 1, 1}, {}, {}), with(Coord{4, 2, 1}, {}, {})}),
              ElementsAre(false, true));
  std::vector names{with("global, ldg", {}, {}), with("ldg", {}, {}), with("tex1d", {}, {})};
  // Only winners may tie. Two hashes that share a term are still different.
  EXPECT_THAT(marks(names), ElementsAre(false, true, true));
  for (Findings& findings : names) findings.estimates.front().details = {{"tied", 1.0}};
  EXPECT_THAT(marks(names), ElementsAre(false, false, true));
}

TEST(comparison, allows_measured_figures_what_repeats_move_by) {
  const std::vector near{with(278.0, 277.0, 279.0, SourceKind::measured),
                         with(281.0, 280.0, 282.0, SourceKind::measured)};
  EXPECT_THAT(marks(near), ElementsAre(false, false));
  EXPECT_THAT(marks(near, {.margin = 0, .only = {}}), ElementsAre(false, true));
}

TEST(comparison, warns_only_of_the_recording_that_timed_other_work) {
  std::vector findings(4, with(1.0, 1.0, 1.0));
  for (Findings& one : findings) one.estimates[0].workload = {{"kernel", 7.0}, {"size", 64.0}};
  findings[0].estimates.clear();
  findings[3].estimates[0].workload = {{"kernel", 8.0}, {"size", 32.0}};
  const Comparison comparison = compare(findings);
  EXPECT_THAT(comparison.recordings[2].warnings, ::testing::IsEmpty());
  EXPECT_THAT(comparison.recordings[3].warnings,
              ElementsAre(::testing::ContainsRegex("recording 2, .* another kernel and size$")));
}

TEST(comparison, matches_each_devices_own_smallest_carveout_and_footprint) {
  std::vector findings{with(1.0, 1.0, 1.0), with(2.0, 2.0, 2.0)};
  for (const std::uint32_t i : {0U, 1U}) {
    findings[i].source.carveouts = {8192 * i};
    findings[i].estimates[0].given = {{"carveout_bytes", 8192.0 * i}, {"footprint_bytes", 1e6 + i}};
  }
  EXPECT_THAT(marks(findings), ElementsAre(false, true));
}

}  // namespace
}  // namespace texprobe
