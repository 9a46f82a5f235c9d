// The whole-GPU studies and estimators, on a made-up GPU whose speeds the tests dictate.

#include <gmock/gmock.h>

#include <functional>

#include "altered_device.hpp"
#include "host/devices/model/model_device.hpp"
#include "model_runs.hpp"
#include "probes/bandwidth/bandwidth.hpp"
#include "probes/broadcast/broadcast.hpp"
#include "probes/handles/handles.hpp"
#include "probes/rate/rate.hpp"
#include "texprobe/analysis.hpp"

namespace texprobe::testing {
namespace {

using ::testing::HasSubstr;

/// The model's caches and 16 SMs, at 1 GHz. Each launch is one pass of 512,000 operations: 1,000
/// for each lane of one warp on every SM. So 1,000 ns stand for one cycle a warp.
AlteredDevice dictated_gpu(std::function<double(const Experiment&)> launch_ns) {
  return {open_model({}), [launch_ns = std::move(launch_ns)](const Experiment& e, Measurement& m) {
            if (is_chase(e)) return;
            m = {};
            m.launch_ns.assign(9, static_cast<std::uint32_t>(launch_ns(e)));
            for (const std::size_t interrupted : {0U, 4U, 8U}) m.launch_ns[interrupted] *= 7;
            m.passes = 1;
            m.operations = 512'000;
            m.clock_mhz = 1000;
          }};
}

Recording timed(const char* study, std::function<double(const Experiment&)> launch_ns,
                const Axes& axes = {}) {
  AlteredDevice gpu = dictated_gpu(std::move(launch_ns));
  return record(gpu, study, axes);
}

TEST(bandwidth, counts_the_bytes_asked_for_and_a_copy_at_both_ends) {
  const Findings findings = analyze(timed("bandwidth", [](const Experiment& e) {
    if (e.as<bandwidth::Stream>().rival) return 1600;
    return e->path == Path::tex1d ? 4000 : 2000;
  }));
  const Labels texture{{"path", "tex1d"}, {"texel_bytes", 4.0}};
  const Estimate read = estimate_of(findings, "bandwidth.read", texture);
  EXPECT_EQ(ok_number(read), 512);
  EXPECT_NEAR(low_of(read), 0.98 * 512, 0.1);
  EXPECT_EQ(ok_number(estimate_of(findings, "bandwidth.copy", texture)), 1024);
  EXPECT_EQ(ok_number(estimate_of(findings, "bandwidth.texture_gain", texture)), 0.5);
  EXPECT_EQ(ok_number(estimate_of(findings, "bandwidth.mixed_gain", texture)), 1.25);
}

TEST(bandwidth, is_disturbed_if_the_gpu_was_never_free_for_a_whole_launch) {
  Recording recording =
      timed("bandwidth", [](const Experiment&) { return 1000; }, on({Path::global, Path::tex1d}));
  for (texprobe::Run& run : recording.runs)
    if (run.experiment->path == Path::global) run.measurement.stall_cycles = 2'000'000;
  EXPECT_EQ(estimate_of(recording, "bandwidth.read", {{"path", "global"}}).status,
            Status::disturbed);
  EXPECT_EQ(estimate_of(recording, "bandwidth.read", {{"path", "tex1d"}}).status, Status::ok);
  EXPECT_EQ(estimate_of(recording, "bandwidth.texture_gain").status, Status::disturbed);
}

TEST(bandwidth, is_disturbed_if_most_launches_waited_for_another_process) {
  Recording recording = timed("store", [](const Experiment&) { return 1000; });
  recording.runs.front().measurement.launch_ns = {2400, 2400, 1000, 2400, 2400, 1000, 2400};
  EXPECT_EQ(estimate_of(recording, "store.bandwidth").status, Status::disturbed);
}

TEST(bandwidth, beyond_the_nominal_peak_is_not_that_of_dram) {
  Recording recording = timed("store", [](const Experiment&) { return 1000; });
  recording.source.peak_dram_gb_s = 100;
  EXPECT_THAT(estimate_of(recording, "store.bandwidth", {key::level(Level::dram)}).reason,
              HasSubstr("exceeds the nominal 100 GB/s"));
  EXPECT_EQ(estimate_of(recording, "store.bandwidth", {key::level(Level::l2)}).status, Status::ok);
}

TEST(fetch_rate, sets_one_float4_against_three_floats) {
  const Recording recording =
      timed("rate", [](const Experiment& e) { return e->texel_bytes == 16 ? 8000 : 4000; });
  EXPECT_EQ(ok_number(estimate_of(recording, "fetch.rate")), 8);
  EXPECT_EQ(ok_number(estimate_of(recording, "fetch.padding_gain")), 1.5);
}

TEST(table_cost, is_in_cycles_for_each_warp) {
  const Recording recording = timed(
      "broadcast", [](const Experiment& e) { return 2000 * e.as<broadcast::Broadcast>().spread; });
  EXPECT_EQ(
      ok_number(estimate_of(recording, "table.cost", {{"path", "constant"}, {"spread", 8.0}})), 16);
}

TEST(handles, each_cliff_is_found_and_a_slow_climb_is_none) {
  const Findings findings = analyze(timed("handles", [](const Experiment& e) {
    const std::uint32_t objects = e.as<handles::Handles>().objects;
    if (e->path == Path::array3d) return 8000 * std::pow(objects, 0.1);
    return 8000.0 * (objects > 40 ? 5 : 1) * (objects > 900 ? 2 : 1);
  }));
  for (const auto& [number, edge] : {std::pair{1.0, 40.0}, {2, 900}}) {
    const Estimate cliff =
        estimate_of(findings, "handles.cliff", {{"binding", "pointer"}, {"cliff", number}});
    EXPECT_LE(low_of(cliff), edge);
    EXPECT_GE(high_of(cliff), edge);
    EXPECT_LE(high_of(cliff), 1.25 * low_of(cliff));
  }
  EXPECT_THROW(estimate_of(findings, "handles.cliff", {{"cliff", 3.0}}), std::runtime_error);
  EXPECT_EQ(estimate_of(findings, "handles.cliff", {{"path", "array3d"}}).status,
            Status::lower_bound);
}

}  // namespace
}  // namespace texprobe::testing
