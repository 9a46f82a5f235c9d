// Commands that are answered from a recording.

#include <gmock/gmock.h>

#include "host/formats/files.hpp"
#include "model_runs.hpp"
#include "probes/spread/spread.hpp"
#include "probes/store/store.hpp"
#include "program_runs.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::cli {
namespace {

using ::testing::HasSubstr;

TEST_F(program, a_replay_plans_within_the_limits_of_the_recorded_device) {
  ASSERT_EQ(texprobe("probe spread --path array2d --device model --record s.json").status, 0);
  const Outcome again =
      texprobe("probe spread --path array2d --device replay:s.json --record t.json");
  ASSERT_EQ(again.status, 0) << again.log;
  EXPECT_TRUE(formats::load_recording("s.json").runs == formats::load_recording("t.json").runs);
  EXPECT_THAT(unwrapped(again.out), ::testing::Not(HasSubstr("analyzed as it is")));
}

TEST_F(program, a_recording_answers_its_own_command_after_the_plan_has_changed) {
  ASSERT_EQ(texprobe("probe latency --path ldg --device model --record old.json").status, 0);
  Recording old = formats::load_recording("old.json");
  for (texprobe::Run& run : old.runs) run.experiment.edit<Chase>().warm_fetches += 1;
  formats::write_file("old.json", formats::recording_to_json(old));
  const Outcome own = texprobe("probe latency --path ldg --device replay:old.json");
  EXPECT_EQ(own.status, 0) << own.log;
  EXPECT_THAT(unwrapped(own.out), HasSubstr("A hit takes"));
  EXPECT_THAT(unwrapped(own.out), HasSubstr("the recording was analyzed as it is"));
  EXPECT_EQ(texprobe("probe latency --path tex1d --device replay:old.json").status, 2);
}

TEST_F(program, a_recording_does_not_answer_for_a_trace_that_has_changed) {
  for (const std::string command :
       {"probe trace --trace t.csv", "advise --trace t.csv --size 64"}) {
    formats::write_file("t.csv", "x\n" + testing::repeated("0\n32\n", 32));
    ASSERT_EQ(texprobe(command + " --device model --force --record r.json").status, 0);
    EXPECT_EQ(texprobe(command + " --device replay:r.json").status, 0);
    formats::write_file("t.csv", "x\n" + testing::repeated("32\n32\n0\n0\n", 16));
    const Outcome changed = texprobe(command + " --device replay:r.json");
    EXPECT_EQ(changed.status, 2) << command;
    EXPECT_THAT(changed.log, HasSubstr("this trace was not recorded"));
  }
}

TEST_F(program, a_whole_gpu_probe_replays_the_part_of_its_grid_that_was_recorded) {
  for (const std::string probe : {"rate", "bandwidth"}) {
    const Outcome outcome = texprobe("probe " + probe + " --device replay:builtin:h100");
    EXPECT_EQ(outcome.status, 0) << outcome.log;
    EXPECT_THAT(unwrapped(outcome.out), HasSubstr("which the recording lacks"));
  }
}

TEST_F(program, a_replay_gives_the_sms_that_it_has_and_names_the_footprint_that_it_lacks) {
  EXPECT_EQ(texprobe("probe l2 --sm 45,46 --device replay:builtin:h100").status, 0);
  EXPECT_THAT(
      texprobe("probe link --path array2d --footprint 1MiB --device replay:builtin:h100").log,
      ::testing::HasSubstr("but not 1 MiB"));
}

TEST_F(program, recordings_of_two_sms_can_be_compared) {
  const std::string probe = "probe latency --path global --device model:far=100 --record ";
  texprobe(probe + "0.json --sm 0");
  texprobe(probe + "15.json --sm 15");
  EXPECT_THAT(texprobe("compare 0.json 15.json").out,
              ::testing::HasSubstr("2 of 3 estimates differ"));
}

TEST_F(program, a_characterization_without_the_later_probes_still_replays) {
  Recording earlier = formats::load_recording("builtin:h100");
  std::erase_if(earlier.runs, [](const texprobe::Run& run) {
    constexpr std::array later{"offset", "l2_sector", "l2_line", "l2_sm",
                               "tlb",    "staging",   "link",    "translation"};
    return std::ranges::count(later, run.sweep.name) > 0 ||
           (run.experiment.is<store::Stores>() &&
            run.experiment.as<store::Stores>().kind != store::Stores::Kind::store) ||
           (is_chase(run.experiment) && !goes_through_l1(run.experiment->path));
  });
  std::ofstream{"earlier.json"} << formats::recording_to_json(earlier);
  const Outcome replayed =
      texprobe("characterize --path tex1d,surface,constant --device replay:earlier.json");
  EXPECT_EQ(replayed.status, 0) << replayed.log;
  EXPECT_THAT(unwrapped(replayed.out),
              HasSubstr("left out: the probe latency on constant, which the recording lacks"));
  EXPECT_EQ(texprobe("probe spread --device replay:earlier.json").status, 0);
}

}  // namespace
}  // namespace texprobe::cli
