// Generated curves, each of a kind that other tools write.

#include <gmock/gmock.h>

#include "analysis/quantities.hpp"
#include "model_runs.hpp"
#include "texprobe/analysis.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::HasSubstr;
using ::testing::Pointwise;

Recording curve_file(const std::string& name, const formats::CurveOptions& options = {}) {
  return formats::load_recording(TEXPROBE_FIXTURES "/curves/" + name, options);
}

void expect_plateaus(const Findings& findings, const std::vector<double>& cycles) {
  std::vector<double> found;
  for (const Estimate& e : findings.estimates)
    if (e.name == "plateau.latency") found.push_back(ok_number(e));
  EXPECT_THAT(found, Pointwise(DoubleNear(2), cycles));
}

TEST(curve_kinds, a_first_plateau_too_large_for_l1_is_named_only_by_the_user) {
  const Findings sweep = analyze(curve_file("l2-only-sweep.txt"));
  const Findings bypassed = analyze(curve_file("l1-bypassed.csv"));
  expect_plateaus(sweep, {240, 440});
  expect_plateaus(bypassed, {300, 500, 700});
  EXPECT_EQ(ok_number(estimate_of(sweep, "plateau.end")), 2 * mib);
  for (const Findings* findings : {&sweep, &bypassed})
    for (const Estimate& e : findings->estimates) EXPECT_TRUE(e.name.starts_with("plateau."));
  const Findings named = analyze(curve_file("l2-only-sweep.txt"), {.first_level = Level::l2});
  EXPECT_EQ(ok_number(estimate_of(named, "l2.capacity")), 2 * mib);
}

TEST(curve_kinds, neither_a_slow_foot_nor_a_bump_hides_the_end_of_l2) {
  EXPECT_LE(low_of(estimate_of(curve_file("slow-foot.csv"), "l2.capacity")), 8 * mib);
  EXPECT_NEAR(ok_number(estimate_of(curve_file("bump.csv"), "l2.capacity")), 4 * mib, 0.1 * mib);
}

TEST(curve_kinds, every_plateau_is_reported) {
  expect_plateaus(analyze(curve_file("four-caches.csv")), {70, 120, 220, 420, 1500});
  const Findings wobbly = analyze(curve_file("step-with-wobble.txt"));
  EXPECT_NEAR(ok_number(estimate_of(wobbly, "l1.half_miss")), 16.25 * kib, 128);
  EXPECT_NEAR(ok_number(estimate_of(wobbly, "l2.latency")), 250, 10);
}

TEST(curve_kinds, a_level_that_never_flattens_does_not_pass_its_name_to_the_next) {
  std::string text = "size,latency\n";
  for (std::uint64_t bytes = kib; bytes <= 512 * mib; bytes *= 2) {
    const auto missed = [&](double capacity) {
      return std::max(0.0, 1 - (capacity / static_cast<double>(bytes)));
    };
    text += std::to_string(bytes) + "," +
            std::to_string(33 + (167 * missed(128 * kib)) + (300 * missed(mib))) + "\n";
  }
  const Recording curve = formats::recording_from_curve(text);
  EXPECT_EQ(estimate_of(curve, "l1.capacity").value, Value{128.0 * kib});
  EXPECT_THAT(estimate_of(curve, "l2.latency").reason, HasSubstr("never flattens"));
  EXPECT_THAT(curve.note, ::testing::AllOf(HasSubstr("--size-unit"), HasSubstr("--clock")));
}

TEST(curve_kinds, nanoseconds_are_read_once_the_clock_and_the_unit_are_given) {
  for (const auto& [file, unit] :
       {std::pair{"nanoseconds-region.csv", kib}, {"nanoseconds-stride.txt", mib}}) {
    const std::string name = file;
    EXPECT_THAT(refusal([&] { curve_file(name); }),
                ::testing::AllOf(HasSubstr("--clock"), HasSubstr("--size-unit")));
    const Findings findings = analyze(curve_file(name, {2000, unit}));
    EXPECT_NEAR(ok_number(estimate_of(findings, "l1.latency")), 2 * 20.0, 1) << name;
  }
}

TEST(curve_kinds, a_slow_approach_with_spikes_is_two_levels) {
  const Findings findings = analyze(curve_file("slow-approach.csv"));
  expect_plateaus(findings, {90, 150});
  EXPECT_NEAR(ok_number(estimate_of(findings, "l2.latency")), 150, 1);
  EXPECT_EQ(estimate_of(findings, "dram.latency").status, Status::undetermined);
}

TEST(curve_kinds, a_dip_after_a_step_is_no_level) {
  const Findings findings = analyze(curve_file("early-dip.csv"));
  expect_plateaus(findings, {4, 16, 300});
  const Estimate latency = estimate_of(findings, "l2.latency");
  EXPECT_EQ(ok_number(latency), 16);
  EXPECT_LT(low_of(latency), high_of(latency));
  EXPECT_EQ(estimate_of(findings, "l2.capacity").value, Value{512.0 * kib});
}

TEST(curve_kinds, ordinary_tables_give_their_three_steps) {
  for (const auto& [name, options] : {std::pair{"markdown-table.md", formats::CurveOptions{}},
                                      {"units-in-cells.csv", {}},
                                      {"trailing-remark.txt", {2000, kib}},
                                      {"three-word-heading.txt", {2000, 1}}}) {
    const Findings findings = analyze(curve_file(name, options));
    expect_plateaus(findings, {40, 240, 520});
    EXPECT_EQ(estimate_of(findings, "l1.capacity").value, Value{96.0 * kib}) << name;
    EXPECT_EQ(estimate_of(findings, "l2.capacity").value, Value{4.0 * mib}) << name;
  }
  EXPECT_THAT(curve_file("trailing-remark.txt", {2000, kib}).note, HasSubstr("262144 K is more"));
}

TEST(curve_kinds, one_column_of_several_is_read_with_its_gaps_and_its_small_step) {
  EXPECT_EQ(curve_file("column-per-stride.csv", {0, mib, "4096"}).curve.size(), 19);
  expect_plateaus(analyze(curve_file("column-per-stride.csv", {0, mib, "2048"})), {300, 330});
  EXPECT_EQ(
      ok_number(estimate_of(curve_file("column-per-stride.csv", {0, mib, "2048"}), "plateau.end")),
      32 * mib);
}

TEST(curve_kinds, what_is_no_curve_of_latencies_is_refused_as_what_it_is) {
  for (const auto& [name, cause] : {std::pair{"total-cycles.csv", "is the total of many fetches"},
                                    {"two-series.csv", "the column 'gpu' holds 2 curves"},
                                    {"bandwidth-table.txt", "bandwidths, not latencies"},
                                    {"one-walk.txt", "one walk, and is not a sweep"}}) {
    const std::string file = name;
    EXPECT_THAT(refusal([&] { curve_file(file); }), HasSubstr(cause));
  }
}

TEST(curve_kinds, totals_under_a_plain_heading_give_no_latency) {
  const Recording totals = formats::recording_from_curve(
      "KB,cycles\n4,3600\n8,3600\n16,3600\n32,3600\n64,21000\n128,21000\n");
  EXPECT_THAT(estimate_of(totals, "l1.latency").reason, HasSubstr("if each row is a total"));
}

TEST(curve_kinds, what_is_ambiguous_or_no_size_sweep_is_refused) {
  EXPECT_THAT(refusal([] { curve_file("two-cycle-columns.csv"); }), HasSubstr("--column"));
  EXPECT_NE(curve_file("two-cycle-columns.csv", {.column = "cycles_std"}).curve,
            curve_file("two-cycle-columns.csv", {.column = "cycles_large"}).curve);
  EXPECT_THAT(refusal([] { curve_file("line-size-file.txt"); }), HasSubstr("not a size sweep"));
}

}  // namespace
}  // namespace texprobe::testing
