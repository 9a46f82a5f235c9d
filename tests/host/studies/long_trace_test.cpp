// A trace that does not fit into one run, and whatever else limits a result.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "analysis/random.hpp"
#include "host/formats/files.hpp"
#include "model_runs.hpp"
#include "probes/advise/advise.hpp"
#include "probes/trace/trace.hpp"
#include "program_runs.hpp"
#include "texprobe/analysis.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::cli {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using namespace texprobe::testing;

/// A trace of `rows` texels from `x_of`, in an image of 4 MiB.
trace::Texels trace_by(std::uint32_t rows,
                       const std::function<std::uint64_t(std::uint32_t)>& x_of) {
  trace::Texels texels;
  texels.extent = {1U << 20U, 1, 1};
  for (std::uint32_t i = 0; i < rows; ++i)
    texels.rows.push_back({static_cast<std::uint32_t>(x_of(i)), 0, 0});
  return texels;
}

/// An L1 of 8 KiB serves the local rows, and under 1 in 500 of the random ones.
trace::Texels local_then_random(std::uint32_t local, std::uint32_t rows) {
  Random random{1};
  return trace_by(rows, [&](std::uint32_t i) { return random.below(i < local ? 64 : 1U << 20U); });
}

TEST(a_long_trace, is_fetched_to_its_end) {
  trace::Texels texels = local_then_random(200'000, 500'000);
  texels.sampled_rows = 200'000;
  Recording recording = record("capacity=8KiB", texels);
  EXPECT_EQ(formats::recording_from_json(formats::recording_to_json(recording)), recording);
  const Estimate share = estimate_of(recording, "l1.miss_share");
  EXPECT_NEAR(ok_number(share), 0.6, 0.002);
  EXPECT_LT(high_of(share) - low_of(share), 0.01);
  const std::vector<trace::ListedFetch> fetches = trace::traced_fetches(recording);
  ASSERT_EQ(fetches.size(), 500'000);
  EXPECT_EQ(fetches.back().number, 499'999);
  recording.runs.pop_back();
  EXPECT_THAT(estimate_of(recording, "l1.miss_share").reason, HasSubstr("lacks some parts"));
}

TEST(a_long_trace, is_sampled_from_all_over_and_its_interval_holds_the_whole) {
  const trace::Texels texels = local_then_random(200'000, 1'000'000);
  const Findings findings = analyze(record("capacity=8KiB", texels));
  const Estimate share = estimate_of(findings, "l1.miss_share");
  EXPECT_NEAR(ok_number(share), 0.8, 1.0 / 32);
  EXPECT_LT(low_of(share), 0.8);
  EXPECT_GT(high_of(share), 0.8);
  EXPECT_THAT(findings.warnings, Contains(HasSubstr("a sample of 131072 of its 1000000 rows")));
}

TEST(a_long_trace, keeps_in_l1_what_it_last_used_long_before_a_part) {
  // 256 sectors that fit, of which each comes round only once in 25,600 rows.
  const trace::Texels texels =
      trace_by(1'000'000, [](std::uint32_t i) { return i / 100 % 256 * 8; });
  EXPECT_LE(ok_number(estimate_of(record("capacity=16KiB", texels), "l1.miss_share")), 0.001);
}

TEST(a_long_trace, gets_a_padding_for_conflicts_that_its_start_lacks) {
  const Findings findings = analyze(record("capacity=8KiB", trace_by(380'000, [](std::uint32_t i) {
                                             return i < 200'000 ? 0 : i % 16 * 1024;
                                           })));
  EXPECT_EQ(ok_number(estimate_of(findings, "l1.conflict_share")), 0.474);
  EXPECT_EQ(ok_number(estimate_of(findings, "l1.padded_miss_share")), 0);
}

TEST(a_long_trace, that_an_earlier_release_cut_short_has_no_share) {
  for (const std::uint32_t rows : {200'000U, 16'384U}) {
    Recording old = record("capacity=8KiB", local_then_random(100, 100));
    texprobe::Run& run = old.runs.back();
    run.experiment.edit<Chase>().timed_fetches = rows;
    run.measurement.samples.resize(rows, 96);
    const auto stored = [&] {
      std::string text = formats::recording_to_json(old);
      text.replace(text.find("recording/2"), 11, "recording/1");
      return estimate_of(formats::recording_from_json(text), "l1.miss_share");
    };
    if (rows == 16'384) {
      EXPECT_EQ(stored().status, Status::ok);
      const Recording advised = formats::load_recording(TEXPROBE_FIXTURES "/h100-long-trace.json");
      old.runs.push_back(
          *std::ranges::find(advised.runs, advise::advise_sweep, &texprobe::Run::sweep));
    }
    EXPECT_EQ(stored().status, Status::undetermined);
    EXPECT_THAT(stored().reason, HasSubstr(fmt::format("the trace's first {} rows", rows)));
  }
}

TEST_F(program, what_limits_a_result_is_among_the_findings_of_its_recording) {
  formats::write_file("between.csv", "x\n0\n40.5\n");
  formats::write_file("weighted.csv", "x,y,weight\n5,7,1\n");
  formats::write_file("numbered.csv", "0,1\n5,7\n");
  for (const auto& [command, warning] : std::map<std::string, std::string>{
           {"trace --trace between.csv --device model", "nearest texels"},
           {"trace --trace weighted.csv --device model", "were not read: 'weight'"},
           {"trace --trace numbered.csv --device model", "numbers the columns"},
           {"tlb --path global,pitch2d --device model", "left out: a walk on pitch2d"},
           {"rate --device replay:builtin:h100", "which the recording lacks"}}) {
    ASSERT_EQ(texprobe("probe " + command + " --force --record r.json").status, 0) << command;
    EXPECT_THAT(analyze(formats::load_recording("r.json")).warnings, Contains(HasSubstr(warning)));
  }
}

}  // namespace
}  // namespace texprobe::cli
