#include <gmock/gmock.h>

#include "host/devices/model/model_device.hpp"
#include "host/devices/replay/replay_device.hpp"
#include "model_runs.hpp"
#include "probes/handles/handles.hpp"
#include "texprobe/analysis.hpp"

namespace texprobe::testing {
namespace {

using ::testing::HasSubstr;

Axes at(const std::vector<std::uint64_t>& footprints) {
  return Axes{}.with(setting::footprint, footprints);
}

TEST(replay, gives_a_search_the_same_estimates_and_says_that_they_are_replayed) {
  const Recording first = record("interrupts=0.1", "size");
  const Findings again = analyze(record(*open_replay(first), "size"));
  EXPECT_EQ(estimate_of(again, "l1.capacity").value, estimate_of(first, "l1.capacity").value);
  EXPECT_EQ(estimate_of(again, "l1.latency").low, estimate_of(first, "l1.latency").low);
  EXPECT_TRUE(again.source.replayed);
  EXPECT_THAT(again.warnings, ::testing::Contains(HasSubstr("replayed")));
}

TEST(replay, refuses_what_was_not_recorded_and_names_what_was) {
  const auto device = open_replay(record("", "size", at({16 * kib, 64 * kib})));
  EXPECT_THAT(
      refusal([&] { record(*device, "size", at({20 * kib})); }),
      ::testing::ContainsRegex("was not recorded\n.*footprint .*16 KiB, 64 KiB.*, but not 20 KiB"));
  EXPECT_THAT(refusal([&] { record(*device, "size", on({Path::ldg})); }),
              HasSubstr("the recording has path tex1d, but not ldg"));
}

TEST(replay, names_any_setting_that_it_lacks) {
  const auto objects = [](const std::vector<std::uint32_t>& counts) {
    return on({Path::array2d}).with(handles::objects_option, counts);
  };
  const auto device = open_replay(record("", "handles", objects({2, 4})));
  EXPECT_THAT(refusal([&] { record(*device, "handles", objects({3})); }),
              HasSubstr("the recording has objects 2, 4, but not 3"));
}

TEST(replay, of_several_commands_recorded_together_answers_each_as_it_ran) {
  Recording kept;
  std::vector<Recording> each;
  for (const char* study : {"latency", "size", "carveout"}) {
    each.push_back(record(*open_replay(kept, open_model({})), study));
    if (kept.runs.empty()) kept = each.back();
    extend(kept, each.back());
  }
  for (const Recording& live : each)
    EXPECT_TRUE(record(*open_replay(kept), live.study).runs == live.runs) << live.study;
  EXPECT_THAT(refusal([&] { open_replay(kept, open_model(parse_model("seed=2"))); }),
              HasSubstr("of another device"));
}

}  // namespace
}  // namespace texprobe::testing
