#include <gmock/gmock.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "host/cli/options.hpp"
#include "host/formats/files.hpp"
#include "model_runs.hpp"
#include "probes/core/probe.hpp"
#include "probes/cuda/cuda_device.hpp"
#include "program_runs.hpp"
#include "texprobe/detail/units.hpp"

namespace texprobe::cli {
namespace {

namespace fs = std::filesystem;
using formats::read_file;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

std::string answer_name(const Probe& probe) { return std::string{probe.estimator.answers.front()}; }

TEST(sweep_syntax, takes_values_lists_and_both_kinds_of_range) {
  EXPECT_THAT(parse_sweep("8,1,8", parse_bytes), ElementsAre(8, 1));
  EXPECT_THAT(parse_sweep("1KiB:2500:512,3:4", parse_bytes), ElementsAre(1024, 1536, 2048, 3, 4));
  EXPECT_THAT(parse_sweep("1:100:x4", parse_bytes), ElementsAre(1, 4, 16, 64));
}

TEST_F(program, characterize_recovers_the_model_to_the_line_and_analyze_agrees) {
  const Outcome made = texprobe("characterize --device model:capacity=50688 --out out");
  ASSERT_EQ(made.status, 0) << made.log;
  EXPECT_THAT(made.out, StartsWith("SIMULATED"));
  const auto findings = nlohmann::json::parse(read_file("out/findings.json"));
  EXPECT_EQ(findings["source"]["kind"], "simulated");
  std::vector<int> capacities;
  int windows = 0;
  for (const auto& estimate : findings["estimates"]) {
    if (estimate["name"] == "l1.capacity" && estimate["given"]["carveout_bytes"] == 0 &&
        estimate["given"]["path"] != "constant")
      capacities.push_back(estimate["value"]);
    if (estimate["name"] == "locality.window" && estimate.contains("value")) ++windows;
  }
  EXPECT_EQ(capacities, std::vector(8UL * 5, 50688));
  EXPECT_EQ(windows, 15 * 4 * 3);  // Axes of all paths, occupancies, levels.
  EXPECT_THAT(read_file("out/report.html"), HasSubstr("SIMULATED by model:"));
  EXPECT_LT(fs::file_size("out/recording.json"), 3'000'000);
  EXPECT_EQ(texprobe("analyze out/recording.json --json -").out, read_file("out/findings.json"));
}

TEST_F(program, every_probe_works_without_options_and_with_its_example) {
  write_columns();
  for (const Probe& each : texprobe::testing::listed_probes()) {
    const std::string probe = "probe " + std::string{each.name} + " ";
    EXPECT_THAT(unwrapped(texprobe("probe").out), HasSubstr(each.study.question));
    EXPECT_THAT(unwrapped(texprobe(probe + "--help").out),
                HasSubstr("Example: texprobe " + probe + std::string{each.study.example}));
    for (const std::string& line : {probe_of(each.name), probe + std::string{each.study.example}}) {
      const Outcome outcome = texprobe(line + " --device model");
      EXPECT_THAT(outcome.out, HasSubstr(answer_name(each))) << line << outcome.log;
    }
  }
}

TEST_F(program, every_command_has_an_example_in_its_help) {
  for (const std::string command : {"devices", "probe", "characterize", "analyze", "report",
                                    "compare", "advise", "lab", "selftest"}) {
    EXPECT_THAT(texprobe(command + " --help").out, HasSubstr("Example:\n  texprobe " + command));
  }
}

TEST_F(program, the_model_says_what_it_does_not_model) {
  for (const std::string command : {"probe bandwidth", "probe rate", "probe broadcast",
                                    "probe store", "probe handles", "advise stencil2d"}) {
    const Outcome outcome = texprobe(command + " --device model");
    EXPECT_EQ(outcome.status, 0) << outcome.log;
    EXPECT_THAT(outcome.out, HasSubstr("not modelled")) << command;
  }
}

TEST_F(program, advise_states_how_it_maps_a_trace_and_refuses_a_coordinate_out_of_range) {
  formats::write_file("t.csv", "x,y\n0,0\n5,9\n");
  EXPECT_THAT(unwrapped(texprobe("advise --trace t.csv --device model").log),
              HasSubstr("2 rows for 32 threads of 1 reads; 32 successive rows are the lanes"));
  const Outcome outcome = texprobe("advise --trace t.csv --size 8x8");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.log, HasSubstr("t.csv: line 3: y is 9, outside 0 to 7"));
}

TEST_F(program, the_classic_experiment_stands_beside_the_reported_figures) {
  EXPECT_THAT(texprobe("probe classic --device model").out,
              ::testing::ContainsRegex("distant +1 +[0-9.]+ +[0-9.]+ +2700\n"));
}

TEST_F(program, compare_fails_on_a_change_only_if_asked_to) {
  texprobe("probe size --device model --record a.json");
  texprobe("probe size --device model:seed=2 --record b.json");
  texprobe("probe size --device model:capacity=64KiB --record c.json");
  texprobe("probe size --device model --path ldg --record d.json");
  EXPECT_EQ(texprobe("compare a.json b.json --fail-on-change").status, 0);
  EXPECT_THAT(texprobe("compare a.json c.json").out,
              ::testing::ContainsRegex("l1.capacity .* 48 KiB .*\\* 64 KiB"));
  EXPECT_EQ(texprobe("compare a.json c.json").status, 0);
  const Outcome changed =
      texprobe("compare a.json b.json c.json --fail-on-change --json - --only l1.cap");
  EXPECT_EQ(changed.status, 1);
  const auto values = nlohmann::json::parse(changed.out)["estimates"][0]["values"];
  EXPECT_EQ(values[1]["differs"], false);
  EXPECT_EQ(values[2]["differs"], true);
  EXPECT_THAT(texprobe("compare a.json d.json --fail-on-change").log, HasSubstr("no two of these"));
  EXPECT_THAT(texprobe("compare a.json b.json d.json --fail-on-change").log,
              HasSubstr("d.json has no value"));
  EXPECT_THAT(texprobe("compare a.json b.json --only l1.size").log, HasSubstr("'l1.size'"));
  EXPECT_THAT(texprobe("compare a.json b.json -o a.json --force").log,
              HasSubstr("a report is HTML"));
}

TEST_F(program, report_chooses_its_format_by_the_name) {
  texprobe("probe sector --device model --record r.json");
  EXPECT_EQ(texprobe("report r.json").out + texprobe("report r.json -o r.MD").out, "");
  EXPECT_THAT(read_file("report.html"), StartsWith("<!doctype html>"));
  EXPECT_THAT(read_file("r.MD"), StartsWith("# A simulated cache\n\n> **SIMULATED"));
  EXPECT_EQ(texprobe("report r.json -o r.MD").status, 0);
  formats::write_file("notes.md", "mine");
  EXPECT_EQ(texprobe("report r.json -o notes.md").status, 2);
  EXPECT_EQ(read_file("notes.md"), "mine");
}

TEST_F(program, raw_shows_the_measurements_of_every_probe_and_no_estimate) {
  write_columns();
  for (const Probe& each : texprobe::testing::listed_probes()) {
    const Outcome outcome = texprobe(probe_of(each.name) + " --device model --raw");
    EXPECT_EQ(outcome.status, 0) << outcome.log;
    EXPECT_GT(std::ranges::count(outcome.out, '\n'), 5) << each.name;
    EXPECT_THAT(outcome.out, Not(HasSubstr(answer_name(each))));
  }
  EXPECT_THAT(texprobe("probe size --device model:noise=0 --footprint 48KiB,96KiB --raw").out,
              ::testing::ContainsRegex("48 KiB +90.0 +0.0 .*\n +96 KiB +30[0-4].0 +100.0 "));
}

TEST_F(program, the_broken_timer_disagrees_with_the_chain_and_yields_no_latency) {
  const std::string probe = "probe latency --device model:noise=0 --path tex1d --broken-timer ";
  EXPECT_THAT(texprobe(probe + "--raw").out, ::testing::ContainsRegex("l1 .* 8.0 +90.0 "));
  EXPECT_THAT(texprobe(probe + "--json -").out,
              ::testing::AllOf(HasSubstr(R"("estimates":[])"), HasSubstr("broken on purpose")));
}

TEST_F(program, a_recording_of_several_patterns_has_a_ranking_for_each) {
  EXPECT_THAT(unwrapped(texprobe("analyze builtin:labs").out),
              ::testing::ContainsRegex("Use ldg[^:]* for stencil2d.*Use surface[^:]* for rotate.* "
                                       "of stencil2d, over .* of rotate, over "));
}

TEST_F(program, the_sector_is_drawn) {
  EXPECT_THAT(texprobe("probe sector --device model --path array2d").out,
              HasSubstr("  O###....\n  ####....\n  ........\n"));
}

TEST_F(program, selftest_passes_on_the_model_and_fails_on_one_without_a_cache) {
  EXPECT_THAT(texprobe("selftest --device model").out, HasSubstr("7 passed, 0 failed, 0 skipped"));
  EXPECT_EQ(texprobe("selftest --device model:hit=300").status, 1);
}

TEST_F(program, a_dash_keeps_standard_output_for_the_data) {
  const Outcome outcome = texprobe("probe size --device model --json -");
  EXPECT_TRUE(nlohmann::json::accept(outcome.out));
  EXPECT_THAT(outcome.log, HasSubstr("simulated"));
}

TEST_F(program, bad_usage_gets_one_line_and_status_2) {
  for (const auto& [line, cause] :
       {std::pair{"measure", "unknown command 'measure'"},
        {"probe sise", "unknown probe 'sise'; choose from size"},
        {"probe size --warps 4", "unrecognised option '--warps'"},
        {"probe size extra", "unexpected argument 'extra'"},
        {"probe size --path tex4d", "--path: unknown path 'tex4d'"},
        {"probe size --texel-bytes 3", "choose from 1, 2, 4, 8, 16"},
        {"probe size --footprint 8:4", "ends before it starts"},
        {"probe size --footprint 1:8:0", "never advances"},
        {"probe size --footprint 1:1GiB", "more than 4096 values"},
        {"probe size --device gpu", "neither a GPU's number nor model"},
        {"probe size --json - --csv -", "two results would go to standard output"},
        {"probe size --json no/such.json", "cannot write no/such.json"},
        {"probe size --device model --footprint 0", "smaller than one step"},
        {"probe size --device model --footprint 2GiB",
         "--footprint 2 GiB exceeds this device's limit for tex1d"},
        {"probe size --device model --footprint 64MiB", "--footprint 64 MiB"},
        {"probe size --device model --carveout 1MiB", "exceeds this device's largest"},
        {"probe spread --tolerance 1", "--tolerance: '1'"},
        {"probe spread --device model --path tex1d --axis y", "--axis y does not exist on tex1d"},
        {"probe spread --device model --warps 65", "--warps 65 exceeds the 64"},
        {"probe warp --device model --tile 8x8", "must have a warp's 32 threads"},
        {"probe warp --device model --tile 8x4 --zoom 0.001", "the tile leaves an image"},
        {"probe warp --device model --angle 30", "--angle needs --tile"},
        {"probe warp --device model --path tex1d --filter linear", "tex1d has no linear filter"},
        {"probe warp --device model --level dram", "takes --level l1 or l2"},
        {"probe classic --device model --path array2d", "use global, ldg or tex1d"},
        {"probe sets --device model --path constant", "is for the probes size, latency"},
        {"probe size --device model --sm 1,2", "--sm takes one SM"},
        {"probe spread --device model --offset ANY", "neither a number nor any"},
        {"probe spread --device model --path shared --level l2", "shared has no --level"},
        {"probe latency --device model --path constant --level dram", "no --level dram"},
        {"probe staging --device model --method tensor --stride 32", "copies whole tiles"},
        {"probe store --device model --target gl --path global", "takes --path surface"},
        {"probe bandwidth --lanes 33", "--lanes: '33' is not a whole number from 1 to 32"},
        {"probe bandwidth --device model --stride 64", "--stride is at most 128 B"},
        {"probe bandwidth --device model --transfer write --level l1 --path global",
         "only reads have --level l1"},
        {"probe rate --device model --path tex1d --filter linear", "tex1d has no linear filter"},
        {"probe handles --device model --path layered --binding lane --objects 4096",
         "limit for layered (2048 texels along z)"},
        {"advise", "name one pattern"},
        {"advise blur", "unknown pattern 'blur'"},
        {"advise rotate --radius 2", "--radius does not apply to rotate"},
        {"advise rotate --size 8x8x8", "--size 8x8x8 does not suit rotate"},
        {"advise stencil2d --size 0x4", "--size: '0'"},
        {"advise stencil2d --device model --size 200000x4 --path pitch2d",
         "limit for pitch2d (131072 texels along x)"},
        {"advise stencil3d --device model --size 4096", "over 1 GiB of results"},
        {"advise stencil3d --device model --path array2d",
         "array2d cannot read an image of --size 256x256x256"},
        {"advise gather --size 100000000", "the limit is 67108864"},
        {"report builtin:h900", "choose from builtin:h100"},
        {"report builtin:h100 -o r.pdf", "a report is HTML or Markdown"},
        {"compare builtin:h100", "an argument is missing"},
        {"compare a b --margin -1", "--margin: '-1'"},
        {"probe size --raw --json -", "--raw has no estimates"},
        {"probe latency --device model --broken-timer --texel-bytes 8", "needs --texel-bytes 4"},
        {"lab teach", "unknown action 'teach'"},
        {"lab show 9", "choose from 1 to 8"},
        {"lab assign --secret s", "--roster is missing"},
        {"lab grade . --roster r.csv", "either --secret or --secret-file"},
        {"analyze", "an argument is missing"},
        {"analyze absent.json", "cannot read absent.json: No such file"},
        {"analyze .", "cannot read .: Is a directory"}}) {
    const Outcome outcome = texprobe(line);
    EXPECT_EQ(outcome.status, 2) << line;
    EXPECT_THAT(outcome.log, HasSubstr(cause)) << line;
    EXPECT_EQ(outcome.log.find('\n'), outcome.log.size() - 1) << line;
    EXPECT_EQ(outcome.out, "") << line;
  }
}

TEST_F(program, a_missing_gpu_gets_status_3_and_no_fallback) {
  try {
    GTEST_SKIP() << "this machine has " << list_gpus().size() << " GPUs";
  } catch (const NoGpuError& error) {
    for (const char* line : {"devices", "probe size", "characterize", "selftest"}) {
      const Outcome outcome = texprobe(line);
      EXPECT_EQ(outcome.status, 3);
      EXPECT_EQ(unwrapped(outcome.out + outcome.log),
                "texprobe: error: " + std::string{error.what()} + " ");
    }
    EXPECT_TRUE(fs::is_empty("."));
  }
}

TEST_F(program, a_recording_is_replaced_only_with_force) {
  ASSERT_EQ(texprobe("probe latency --device model --record r.json").status, 0);
  const std::string first = read_file("r.json");
  for (const char* line :
       {"probe size --device model --record r.json", "probe size --device model --json r.json",
        "analyze r.json --csv ./r.json --force"}) {
    EXPECT_EQ(texprobe(line).status, 2) << line;
    EXPECT_EQ(read_file("r.json"), first) << line;
  }
  EXPECT_EQ(texprobe("probe size --device model --record r.json --force").status, 0);
  EXPECT_NE(read_file("r.json"), first);
}

TEST_F(program, characterize_picks_a_new_folder_each_time) {
  for (int i = 0; i < 2; ++i) texprobe("characterize --device model --path ldg");
  EXPECT_TRUE(fs::exists("texprobe-out/recording.json"));
  EXPECT_TRUE(fs::exists("texprobe-out-2/recording.json"));
}

TEST_F(program, a_full_disk_fails_the_run_but_loses_no_other_result) {
  const Outcome outcome = texprobe("probe size --device model --json /dev/full --csv points.csv");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.log, HasSubstr("cannot write /dev/full: No space left"));
  EXPECT_THAT(read_file("points.csv"), StartsWith("index,"));
}

TEST_F(program, a_recordings_text_cannot_steer_the_terminal) {
  formats::write_file(
      "r.json",
      R"({"schema":"texprobe.recording/1","source":{"kind":"imported","device":"a\u001b[2Jb"},
      "series":[],"curve":[{"footprint_bytes":64,"cycles":[30]}]})");
  const Outcome outcome = texprobe("analyze r.json");
  EXPECT_THAT(outcome.out, HasSubstr("a?[2Jb"));
  EXPECT_THAT(outcome.out, Not(HasSubstr("\x1b")));
}

}  // namespace
}  // namespace texprobe::cli
