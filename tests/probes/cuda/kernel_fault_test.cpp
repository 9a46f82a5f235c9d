// This has a program of its own, since the fault ends the use of CUDA in its process.

#include <gmock/gmock.h>

#include "altered_device.hpp"
#include "host/cli/measuring.hpp"
#include "model_runs.hpp"
#include "probes/characterize/characterize.hpp"
#include "probes/core/probe.hpp"
#include "probes/cuda/cuda_device.hpp"
#include "program_runs.hpp"
#include "texprobe/formats.hpp"
#include "wreck.hpp"

namespace texprobe::cli {
namespace {

using namespace texprobe::testing;

TEST_F(program, a_cuda_error_in_mid_run_leaves_a_recording) {
  bool checked = false;
  const auto wreck = [&](const Experiment& e, Measurement&) {
    // The self-check comes first, and none of its chains is as short as the first study's.
    checked = checked || e->footprint_bytes < kib;
    if (checked && is_chase(e) && e.as<Chase>().partner != Coord{}) wreck_the_context();
  };
  NamedDevice gpu;
  try {
    gpu = {"0", std::make_unique<AlteredDevice>(open_gpu(0), wreck)};
  } catch (const NoGpuError& error) {
    GTEST_SKIP() << error.what();
  }
  Outputs outputs{CommandLine{"", "", ""}};
  outputs.add(Outputs::Content::recording, "recording.json");
  std::ostringstream out;
  const Plan plan = [](Campaign& campaign) { characterize(campaign, {}); };
  EXPECT_THROW(measure(std::move(gpu), plan, {}, start_recording({{}, "characterize"}), outputs,
                       {{}, "", &out}),
               RunError);
  const Recording partial = formats::load_recording("recording.json");
  EXPECT_THAT(partial.unfinished.value().cause, ::testing::HasSubstr("illegal memory access"));
  EXPECT_GT(ok_number(estimate_of(partial, "dram.latency")),
            ok_number(estimate_of(partial, "l1.latency")));
}

}  // namespace
}  // namespace texprobe::cli
