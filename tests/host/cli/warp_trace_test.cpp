// `probe warp --trace`, on a model whose costs can be worked out by hand.

#include <gmock/gmock.h>

#include "host/formats/files.hpp"
#include "model_runs.hpp"
#include "probes/warp/warp.hpp"
#include "program_runs.hpp"
#include "texprobe/analysis.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::cli {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using namespace texprobe::testing;

/// Groups of 4 lanes, and 4 tag banks. On a linear path, line n is in bank n modulo 4.
constexpr auto quads = " --device model:group=4,tag_banks=4,noise=0";

void write_warps(int rows, const std::function<std::string(int warp, int lane)>& row_of) {
  std::ofstream file{"warps.csv"};
  for (int i = 0; i < rows; ++i) file << row_of(i / 32, i % 32) << "\n";
}

Findings findings_of_warps(const std::string& options) {
  const Outcome outcome =
      texprobe("probe warp --trace warps.csv --force --record r.json " + options);
  EXPECT_EQ(outcome.status, 0) << outcome.log;
  return analyze(formats::load_recording("r.json"));
}

TEST_F(program, each_warp_of_a_trace_gets_its_own_cost_and_the_dearest_is_explained) {
  // In warp 299, lanes 4 to 6 read lines 0, 4 and 8. Every other lane reads line 0.
  write_warps(300 * 32, [](int warp, int lane) {
    return std::to_string(warp == 299 && lane > 4 && lane < 7 ? 128 * (lane - 4) : lane);
  });
  const Findings findings = findings_of_warps(quads);
  EXPECT_EQ(pick(findings, warp::warp_cost).size(), 300);
  EXPECT_EQ(ok_number(estimate_of(findings, "warp.cost", {warp::warp_key(298)})), 8);
  EXPECT_EQ(ok_number(estimate_of(
                findings, "warp.cost",
                {{"warp", 299.0}, {"level", "l1"}, {"call", "plain"}, {"filter", "point"}})),
            10);
  EXPECT_THAT(
      unwrapped(texprobe("analyze r.json --csv costs.csv").out),
      AllOf(
          HasSubstr("Warp 299 takes 10 cycles"),
          HasSubstr("Lanes 4 to 7 need 3 lines from one tag bank, so they take 3 cycles, not 1.")));
  EXPECT_THAT(formats::read_file("costs.csv"), ::testing::EndsWith(",299,10.00\n"));
}

TEST_F(program, a_column_gets_a_pitch_that_parts_its_lines_and_that_pitch_keeps_the_promise) {
  write_warps(32, [](int /*warp*/, int lane) { return "5," + std::to_string(lane); });
  const std::string on_tex1d = std::string{quads} + " --path tex1d";
  const Findings findings = findings_of_warps("--size 1024x32" + on_tex1d);
  EXPECT_EQ(ok_number(estimate_of(findings, "warp.cost")), 32);
  const Estimate padded = estimate_of(findings, "warp.padded_cost");
  EXPECT_EQ(label(padded.details, "pitch_texels"), Value{1056.0});
  EXPECT_EQ(ok_number(padded), 8);
  EXPECT_EQ(ok_number(estimate_of(findings_of_warps("--size 1056x32" + on_tex1d), "warp.cost")), 8);
  EXPECT_THAT(texprobe("probe warp --trace warps.csv" + on_tex1d).log, HasSubstr("give --size"));
}

TEST_F(program, lanes_that_are_dealt_round_get_an_order_that_keeps_the_promise) {
  // Each group has a lane in each of four lines of one bank.
  const auto x_of = [](int lane) { return std::to_string((128 * (lane % 4)) + (lane / 4)); };
  write_warps(32, [&](int /*warp*/, int lane) { return x_of(lane); });
  const Estimate reordered = estimate_of(findings_of_warps(quads), "warp.reordered_cost");
  EXPECT_EQ(ok_number(reordered), 8);
  EXPECT_EQ(label(reordered.details, "saving"), Value{0.75});
  // Four neighbouring lanes now read from one line.
  EXPECT_THAT(unwrapped(texprobe("analyze r.json").out),
              AllOf(HasSubstr("in another order, a fetch takes 8 cycles"),
                    HasSubstr("take over the reads of lanes 0, 4, 8, 12, "),
                    HasSubstr("unsigned source = (lane & ")));
  const std::vector<std::string> sources =
      split(value_text(label(reordered.details, "lanes")), " ");
  write_warps(32, [&](int /*warp*/, int lane) {
    return x_of(std::stoi(sources.at(static_cast<std::size_t>(lane))));
  });
  EXPECT_EQ(ok_number(estimate_of(findings_of_warps(quads), "warp.cost")), 8);
}

TEST_F(program, a_trace_with_fractions_is_filtered_and_one_from_l2_pays_for_its_sectors) {
  // All lanes read between four lines, of which a model with one tag bank looks up one in a cycle.
  write_warps(32, [](int /*warp*/, int /*lane*/) { return "7.5,3.25"; });
  const std::string model = " --size 64x64 --device model:noise=0";
  EXPECT_EQ(ok_number(estimate_of(findings_of_warps(model), "warp.cost", {{"filter", "linear"}})),
            4);
  EXPECT_EQ(ok_number(estimate_of(findings_of_warps("--filter point" + model), "warp.cost")), 1);
  // These are 32 sectors in 8 lines, and L2 fills two sectors in a cycle.
  write_warps(32, [](int /*warp*/, int lane) { return std::to_string(8 * lane); });
  EXPECT_EQ(
      ok_number(estimate_of(findings_of_warps("--level l2 --device model:noise=0"), "warp.cost")),
      16);
  // L1's floor is not the least that a fetch from L2 can take.
  EXPECT_THAT(unwrapped(texprobe("analyze r.json").out),
              AllOf(HasSubstr("From L2"), ::testing::Not(HasSubstr("is the least"))));
}

TEST_F(program, a_warps_answer_says_which_reads_do_not_interpolate) {
  const std::string turned = "probe warp --device model --tile 8x4 --angle 30";
  EXPECT_THAT(unwrapped(texprobe(turned).out), HasSubstr("give --filter linear if"));
  const std::string both = unwrapped(texprobe(turned + " --filter point,linear").out);
  EXPECT_THAT(both, HasSubstr("Those without the filter read one texel for each lane."));
  EXPECT_THAT(both, ::testing::Not(HasSubstr("give --filter linear if")));
  EXPECT_THAT(unwrapped(texprobe("probe warp --help").out),
              AllOf(HasSubstr("from point, linear, all."), HasSubstr("from l1, l2, all.")));
}

TEST_F(program, a_few_dear_warps_among_many_still_get_their_cheaper_order) {
  write_warps(1000 * 32, [](int warp, int lane) {
    return std::to_string(warp % 33 == 7 ? (128 * (lane % 4)) + (lane / 4) : lane);
  });
  // 31 warps take 32 cycles and the others 8, which makes 8.75.
  for (const std::string seed : {"1", "2", "3"})
    EXPECT_LT(
        ok_number(estimate_of(findings_of_warps("--seed " + seed + quads), "warp.reordered_cost")),
        8.75 * (1 - warp::notable_saving))
        << seed;
}

TEST_F(program, a_traces_columns_choose_its_path_and_cudas_half_texel_is_not_taken_for_a_filter) {
  write_warps(32, [](int /*warp*/, int lane) { return std::to_string(16 * lane) + ",0"; });
  EXPECT_EQ(key::path.of(estimate_of(findings_of_warps(quads), "warp.cost")), Path::array2d);
  write_warps(32, [](int /*warp*/, int lane) { return std::to_string(lane) + ".5,3.5"; });
  EXPECT_THAT(unwrapped(texprobe("probe warp --trace warps.csv --device model").log),
              HasSubstr("subtract 0.5"));
  EXPECT_EQ(
      estimate_of(findings_of_warps(std::string{"--filter linear"} + quads), "warp.cost").status,
      Status::ok);
}

TEST_F(program, a_recording_that_lacks_a_part_of_its_trace_has_no_mean_cost) {
  write_warps(600 * 32, [](int /*warp*/, int lane) { return std::to_string(lane); });
  findings_of_warps(quads);
  for (const std::uint32_t first : {0, 256, 512}) {
    Recording recording = formats::load_recording("r.json");
    std::erase_if(recording.runs, [&](const texprobe::Run& run) {
      return run.sweep == warp::traced_sweep && run.experiment.as<warp::Placings>().first == first;
    });
    EXPECT_THAT(estimate_of(recording, "warp.mean_cost").reason, HasSubstr("lacks a part"))
        << first;
  }
}

TEST_F(program, a_trace_that_is_not_whole_warps_is_refused) {
  write_warps(33, [](int /*warp*/, int lane) { return std::to_string(lane); });
  const Outcome outcome = texprobe("probe warp --trace warps.csv --device model");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(unwrapped(outcome.log), HasSubstr("has 33 rows, but each warp needs 32"));
}

TEST_F(program, a_twin_without_the_rule_predicts_no_warps_cost) {
  const std::string twin = " --json - --device twin:" TEXPROBE_FIXTURES "/0.2.0/recording.json";
  for (const std::string probe : {"probe warp --tile 8x4", "probe spread"}) {
    const std::string findings = texprobe(probe + twin).out;
    EXPECT_THAT(findings, HasSubstr("has no rule for this warp's cost")) << probe;
    EXPECT_THAT(findings,
                ::testing::Not(::testing::ContainsRegex("(warp.cost|window)\",[^\n]*\"ok\"")))
        << probe;
  }
}

}  // namespace
}  // namespace texprobe::cli
