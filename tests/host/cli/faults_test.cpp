// Runs that end early, and devices that lack memory.

#include <gmock/gmock.h>

#include <algorithm>
#include <csignal>
#include <set>

#include "altered_device.hpp"
#include "host/cli/measuring.hpp"
#include "host/devices/model/model_device.hpp"
#include "host/devices/replay/replay_device.hpp"
#include "host/formats/files.hpp"
#include "model_runs.hpp"
#include "probes/characterize/characterize.hpp"
#include "probes/core/probe.hpp"
#include "program_runs.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::cli {
namespace {

using namespace texprobe::testing;
using ::testing::Contains;
using ::testing::HasSubstr;

/// Characterizes `device` into out/recording.json, and calls `mishap` at the `nth` experiment.
void characterize_until(std::unique_ptr<Device> device, const std::string& name, int nth,
                        const std::function<void()>& mishap) {
  std::filesystem::create_directory("out");
  CommandLine line{"", "", ""};
  Outputs::add_force_option(line);
  line.parse({{"--force"}, "", nullptr});
  Outputs outputs{line};
  outputs.add(Outputs::Content::recording, "out/recording.json");
  Request request;
  request.probe = "characterize";
  const Recording recording = start_recording(request);
  std::ostringstream out;
  bool checked = false;
  const auto count = [&](const Experiment& e, Measurement&) {
    // The self-check comes first, and none of its chains is as short as the first study's.
    checked = checked || e->footprint_bytes < kib;
    if (checked && --nth == 0) mishap();
  };
  measure({name, std::make_unique<AlteredDevice>(std::move(device), count)},
          [](Campaign& campaign) { characterize(campaign, on({Path::ldg})); }, {Path::ldg},
          recording, outputs, {{}, "", &out});
}

void fail() { throw RunError("a kernel failed"); }

TEST_F(program, a_failed_run_is_saved_and_resumed_with_its_own_options) {
  EXPECT_THROW(characterize_until(open_model(parse_model("capacity=64KiB")), "model:capacity=64KiB",
                                  300, fail),
               RunError);
  const Recording partial = formats::load_recording("out");
  EXPECT_EQ(partial.unfinished.value().cause, "a kernel failed");
  EXPECT_THAT(unwrapped(texprobe("analyze out").out), HasSubstr("unfinished (a kernel failed)"));

  const Outcome resumed = texprobe("characterize --resume out");
  ASSERT_EQ(resumed.status, 0) << resumed.log;
  const Recording whole = formats::load_recording("out");
  EXPECT_FALSE(whole.unfinished);
  ASSERT_GT(whole.runs.size(), partial.runs.size());
  EXPECT_TRUE(std::equal(partial.runs.begin(), partial.runs.end(), whole.runs.begin()));
  EXPECT_TRUE(std::ranges::all_of(
      whole.runs, [](const texprobe::Run& run) { return run.experiment->path == Path::ldg; }));
  EXPECT_EQ(ok_number(estimate_of(whole, "l1.capacity")), 64 * 1024);
  EXPECT_EQ(formats::read_file("out/findings.json"), formats::findings_to_json(analyze(whole)));

  std::filesystem::remove("out/report.html");
  EXPECT_THAT(texprobe("characterize --resume --out out").log, HasSubstr("complete already"));
  EXPECT_TRUE(std::filesystem::exists("out/report.html"));

  EXPECT_THROW(characterize_until(open_model({}), "model", 100, fail), RunError);
  EXPECT_TRUE(formats::load_recording("out") == whole);
  EXPECT_TRUE(formats::load_recording("out/unfinished").unfinished);
}

TEST_F(program, a_signal_stops_the_run_and_keeps_the_batch_under_way) {
  EXPECT_THROW(characterize_until(open_model({}), "model", 100,
                                  [] { static_cast<void>(std::raise(SIGTERM)); }),
               Stopped);
  const Recording partial = formats::load_recording("out");
  EXPECT_EQ(partial.unfinished.value().cause, "stopped by SIGTERM");
  EXPECT_GE(partial.runs.size(), 100);
}

TEST_F(program, resume_refuses_what_would_mix_two_runs) {
  EXPECT_THAT(texprobe("characterize --resume").log, HasSubstr("no texprobe-out folder here"));
  EXPECT_THROW(characterize_until(open_model({}), "record:other.json", 100, fail), RunError);
  const std::string before = formats::read_file("out/recording.json");
  for (const auto& [options, cause] :
       {std::pair{"--device model:ways=8", "is not that"},
        {"--device model --path tex1d", "--path is not as in the run"},
        {"--device model --seed 2", "--seed is not as in the run"},
        {"--device model --tolerance 2", "--tolerance is not as in the run"},
        {"--out elsewhere", "drop --out"}}) {
    const Outcome outcome = texprobe("characterize --resume out " + std::string{options});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.log, HasSubstr(cause));
  }
  EXPECT_THAT(texprobe("characterize --device model --out out").log,
              HasSubstr("complete it with --resume"));
  texprobe("characterize --resume out");
  EXPECT_FALSE(std::filesystem::exists("other.json"));
  EXPECT_EQ(formats::read_file("out/recording.json"), before);
}

TEST_F(program, resume_refuses_another_card_of_the_same_kind) {
  EXPECT_THROW(characterize_until(open_model({}), "model", 100, fail), RunError);
  Recording partial = formats::load_recording("out");
  partial.source.card = "1234";
  formats::write_file("out/recording.json", formats::recording_to_json(partial));
  const Outcome outcome = texprobe("characterize --resume out");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.log, HasSubstr("is of the card GPU-1234"));
}

TEST(unfinished, wherever_a_real_run_stops_its_values_are_those_of_the_whole_run) {
  const std::unique_ptr<Device> device = open_replay(formats::load_recording("builtin:h100"));
  Recording recording;
  recording.source = device->source();
  std::set<std::size_t> stops;
  Campaign campaign{*device, recording, [&] { stops.insert(campaign.settled_runs()); }};
  characterize(campaign, {});
  const Findings whole = analyze(recording);
  ASSERT_GT(stops.size(), 50);
  for (const std::size_t settled : stops) {
    recording.unfinished.emplace().settled_runs = settled;
    for (const Estimate& early : analyze(recording).estimates) {
      if (early.value == Value{}) continue;
      EXPECT_EQ(early.value, estimate_of(whole, early.name, early.given).value)
          << early.name << " after " << settled;
    }
  }
}

TEST(unfinished, a_search_that_was_cut_short_gives_no_estimate) {
  Recording recording = record("", "size");
  recording.runs.resize(recording.runs.size() - 10);
  recording.unfinished = {"stopped by Ctrl-C", 0, "model", {}};
  const Findings findings =
      analyze(formats::recording_from_json(formats::recording_to_json(recording)));
  EXPECT_TRUE(findings.estimates.empty());
  EXPECT_THAT(findings.warnings, Contains(HasSubstr("unfinished (stopped by Ctrl-C)")));
}

TEST(short_of_memory, what_was_skipped_is_tried_once_and_named_as_the_reason) {
  AlteredDevice device{open_model({}), [](const Experiment& e, Measurement& m) {
                         if (e->level == Level::dram) (m = {}).unanswered = "memory was short";
                       }};
  const Recording recording = formats::recording_from_json(
      formats::recording_to_json(record(device, "latency", on({Path::tex1d}))));
  const Findings findings = analyze(recording);
  EXPECT_NEAR(ok_number(estimate_of(findings, "l2.latency")), 300, 3);
  EXPECT_EQ(estimate_of(findings, "dram.latency").status, Status::undetermined);
  EXPECT_EQ(estimate_of(findings, "dram.latency").reason, "memory was short");
  EXPECT_THAT(formats::points_to_csv(recording), ::testing::EndsWith(",0,,,,,1\n"));
  EXPECT_THAT(findings.warnings, Contains(HasSubstr("1 of 3 runs were skipped")));
}

}  // namespace
}  // namespace texprobe::cli
