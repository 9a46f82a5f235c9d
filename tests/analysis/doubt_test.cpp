// What the analysis says when a recording does not support an answer.

#include <gmock/gmock.h>

#include <set>

#include "model_runs.hpp"
#include "probes/handles/handles.hpp"
#include "probes/hierarchy/hierarchy.hpp"
#include "texprobe/analysis.hpp"
#include "texprobe/detail/units.hpp"

namespace texprobe::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

TEST(doubt, a_timer_that_disagrees_with_the_chain_gives_no_latency) {
  Recording recording = record("noise=0", "latency", on({Path::tex1d}));
  recording.runs.front().measurement.histograms = {{{65, 1024}}};
  const Estimate latency = estimate_of(recording, "l1.latency");
  EXPECT_EQ(latency.status, Status::undetermined);
  EXPECT_THAT(latency.reason,
              HasSubstr("reads 59 cycles for a fetch, but the untimed chain takes 90"));
}

TEST(doubt, hits_and_misses_that_overlap_give_nothing_ok) {
  for (const char* model : {"hit=200,miss=200,dram=200", "hit=300,miss=340,dram=380,noise=80"}) {
    for (const char* study :
         {"size", "line", "spread", "hierarchy", "replacement", "sharing", "reuse"}) {
      const Findings findings = analyze(record(model, study, on({Path::tex1d})));
      EXPECT_FALSE(findings.estimates.empty());
      for (const Estimate& estimate : findings.estimates)
        EXPECT_EQ(estimate.status, Status::undetermined) << study << " " << estimate.name;
    }
  }
}

TEST(doubt, an_estimate_is_no_surer_than_the_line_that_it_rests_on) {
  const auto capacity = [](const char* model, Path path) {
    return estimate_of(record(model, "size", on({path})), "l1.capacity");
  };
  for (const Estimate& e :
       {capacity("interrupts=0.4,policy=random,seed=9", Path::tex1d),
        capacity("line=512,sector=512,ways=32,hit=200,miss=305,noise=0,outliers=0.05,"
                 "interrupts=0.4,seed=90",
                 Path::layered)}) {
    EXPECT_EQ(e.status, Status::disturbed);
    EXPECT_THAT(e.reason, ::testing::ContainsRegex("it rests on l1.(line|sector)"));
  }
  const Findings tiny =
      analyze(record("capacity=1KiB,line=512,sector=512,ways=1", "size", on({Path::array3d})));
  EXPECT_THAT(estimate_of(tiny, "l1.line").reason, HasSubstr("too few lines"));
  EXPECT_EQ(estimate_of(tiny, "l1.capacity").status, Status::lower_bound);
  EXPECT_LE(low_of(estimate_of(tiny, "l1.capacity")), kib);
}

TEST(doubt, an_odd_stride_in_an_image_gives_only_the_lines_that_had_room) {
  const Estimate capacity = estimate_of(
      record("", "size", on({Path::array3d}).with(setting::stride, {5})), "l1.capacity");
  EXPECT_EQ(capacity.status, Status::lower_bound);
  EXPECT_LE(low_of(capacity), 48 * kib);
}

TEST(doubt, the_gap_after_the_last_texel_is_no_part_of_the_capacity) {
  const auto capacity = [](const char* model, std::uint32_t stride) {
    return ok_number(estimate_of(
        record(model, "size", on({Path::tex1d}).with(setting::stride, {stride})), "l1.capacity"));
  };
  EXPECT_EQ(capacity("capacity=8KiB,line=512,ways=16", 96), 8 * kib);
  EXPECT_EQ(capacity("", 31), 48 * kib);
}

TEST(doubt, strays_pass_neither_for_random_eviction_nor_for_slow_dram) {
  const Findings one_way = analyze(record("ways=1,outliers=0.05,seed=1", "replacement"));
  EXPECT_EQ(ok_number(estimate_of(one_way, "l1.ways")), 1);
  EXPECT_EQ(estimate_of(one_way, "l1.policy").status, Status::undetermined);
  EXPECT_NEAR(ok_number(estimate_of(record("outliers=0.1", "hierarchy"), "dram.latency")), 600, 6);
  EXPECT_EQ(
      estimate_of(record("hit=9,miss=32,dram=960,noise=1,outliers=0.17", "latency"), "dram.latency")
          .status,
      Status::undetermined);
}

TEST(doubt, short_lines_do_not_double_l2) {
  EXPECT_NEAR(ok_number(estimate_of(record("line=16,sector=16", "hierarchy"), "l2.capacity")),
              8 * mib, 0.1 * mib);
}

TEST(doubt, a_clock_that_other_work_held_down_disturbs_all_but_l1) {
  Recording recording = record("", "latency", on({Path::tex1d}));
  recording.source.peak_clock_mhz = 2000;
  for (texprobe::Run& run : recording.runs) run.measurement.clock_mhz = 1700;
  EXPECT_EQ(estimate_of(recording, "dram.latency").status, Status::ok);
  recording.runs.push_back(recording.runs.front());
  recording.runs.back().measurement.stall_cycles = 1'000'000;
  EXPECT_EQ(estimate_of(recording, "dram.latency").status, Status::disturbed);
  EXPECT_EQ(estimate_of(recording, "l1.latency").status, Status::ok);
}

TEST(doubt, launches_that_scatter_are_trusted_only_on_a_gpu_that_is_alone) {
  Recording recording =
      record("", "handles", on({Path::array2d}).with(handles::objects_option, {1}));
  Measurement& m = recording.runs.front().measurement = {};
  m.launch_ns = {579, 573, 517, 517, 620, 515, 579, 587, 570};
  m.operations = m.clock_mhz = 1000;
  recording.source.sm_count = 1;
  recording.source.peak_clock_mhz = 1000;
  recording.runs.resize(1);
  EXPECT_EQ(estimate_of(recording, "handles.cost").status, Status::ok);
  recording.runs.push_back(recording.runs.back());
  recording.runs.back().measurement.stall_cycles = 1'000'000;
  EXPECT_THAT(estimate_of(recording, "handles.cost").reason, HasSubstr("differ by over a tenth"));
}

TEST(doubt, every_planned_estimate_appears_however_often_the_runs_are_interrupted) {
  const auto names = [](const char* model, const char* study) {
    std::set<std::string> all;
    for (const Estimate& e : analyze(record(model, study, on({Path::tex1d}))).estimates)
      all.insert(e.name);
    return all;
  };
  for (const char* study : {"size", "carveout", "line", "spread", "occupancy", "hierarchy",
                            "replacement", "reuse", "sharing", "classic", "bandwidth", "rate"}) {
    for (const char* model : {"interrupts=0.6", "interrupts=1"})
      EXPECT_THAT(names(model, study), ::testing::IsSupersetOf(names("", study)))
          << study << " " << model;
  }
}

TEST(doubt, a_cache_larger_than_any_sweep_gives_a_lower_bound) {
  const Estimate capacity = estimate_of(record("capacity=32MiB", "size"), "l1.capacity");
  EXPECT_EQ(capacity.status, Status::lower_bound);
  EXPECT_LE(low_of(capacity), 32 * mib);
}

TEST(doubt, a_latency_inside_one_wide_bin_keeps_the_truth_in_its_interval) {
  const Estimate latency =
      estimate_of(record("miss=520,noise=0", "latency", on({Path::tex1d})), "dram.latency");
  EXPECT_LE(low_of(latency), 1040);
  EXPECT_GE(high_of(latency), 1040);
}

TEST(doubt, many_ways_are_not_taken_for_a_fully_associative_cache) {
  const Estimate ways = estimate_of(record("capacity=16KiB,ways=64", "replacement"), "l1.ways");
  EXPECT_THAT(ways.value, ::testing::AnyOf(Value{}, Value{64.0}));
}

TEST(doubt, a_step_too_small_to_see_gives_no_l2_capacity) {
  EXPECT_EQ(estimate_of(record("dram=340,noise=0", "hierarchy"), "l2.capacity").status,
            Status::undetermined);
}

TEST(doubt, a_stride_within_the_sector_gives_a_capacity_but_no_half_miss) {
  Axes axes;
  axes = axes.with(setting::stride, {1});
  const Findings findings = analyze(record("capacity=8KiB", "size", axes));
  EXPECT_EQ(ok_number(estimate_of(findings, "l1.capacity")), 8 * kib);
  EXPECT_EQ(estimate_of(findings, "l1.half_miss").status, Status::undetermined);
}

TEST(doubt, interrupted_runs_are_repeated_and_left_out) {
  const Findings findings = analyze(record("interrupts=0.1", "size"));
  EXPECT_EQ(ok_number(estimate_of(findings, "l1.capacity")), 48 * kib);
  EXPECT_THAT(findings.warnings, Contains(HasSubstr("were interrupted")));
}

TEST(doubt, heavy_interruption_gives_the_quiet_answer_or_disturbed) {
  int disturbed = 0;
  for (int seed = 0; seed < 40; ++seed) {
    const Estimate capacity =
        estimate_of(record("interrupts=0.7,seed=" + std::to_string(seed), "size"), "l1.capacity");
    if (capacity.status == Status::disturbed)
      ++disturbed;
    else
      EXPECT_NEAR(ok_number(capacity), 48 * kib, kib) << "seed " << seed;
  }
  EXPECT_GT(disturbed, 0);
}

TEST(doubt, constant_interruption_gives_only_disturbed) {
  for (const char* study :
       {"size", "line", "spread", "occupancy", "hierarchy", "replacement", "sharing", "reuse"}) {
    const Findings findings = analyze(record("interrupts=1", study, on({Path::tex1d})));
    EXPECT_FALSE(findings.estimates.empty());
    for (const Estimate& estimate : findings.estimates)
      EXPECT_EQ(estimate.status, Status::disturbed) << study << " " << estimate.name;
  }
}

TEST(doubt, l2_has_only_a_bound_while_another_process_uses_it) {
  Recording recording = record("", "hierarchy");
  for (auto& run : recording.runs)
    if (run.sweep == hierarchy::hierarchy_sweep && run.experiment->footprint_bytes > 16 * mib)
      run.measurement.stall_cycles = 5'000'000;
  EXPECT_EQ(estimate_of(recording, "l2.capacity").status, Status::lower_bound);
}

TEST(doubt, a_busy_spell_spoils_the_size_of_l2_though_its_runs_were_repeated) {
  const auto status_after = [](std::ptrdiff_t interrupted) {
    Recording recording = record("", "hierarchy");
    const auto first =
        std::ranges::find(recording.runs, hierarchy::hierarchy_sweep, &texprobe::Run::sweep);
    std::vector<texprobe::Run> attempts{first, first + interrupted};
    for (auto& run : attempts) run.measurement.stall_cycles = 5'000'000;
    recording.runs.insert(first, attempts.begin(), attempts.end());
    return estimate_of(recording, "l2.capacity").status;
  };
  EXPECT_EQ(status_after(2), Status::ok);
  EXPECT_EQ(status_after(3), Status::disturbed);
}

TEST(doubt, a_cost_that_levels_off_at_the_tolerance_gives_a_lower_bound) {
  Recording recording = record("", "spread");
  for (auto& run : recording.runs) {
    const std::uint32_t spread = run.chase().spread;
    const std::uint32_t near_limit = spread < 4096 ? 1490 : 1510;
    run.measurement.window_fetches = 100;
    run.measurement.window_cycles = spread <= 64 ? 1000 : near_limit + (spread > 65536 ? 500 : 0);
  }
  const Estimate window = estimate_of(recording, "locality.window");
  EXPECT_EQ(window.status, Status::lower_bound);
  EXPECT_EQ(window.value, Value{64.0});
}

TEST(doubt, warps_that_were_not_together_give_no_window) {
  Recording recording = record("", "spread");
  for (auto& run : recording.runs)
    run.measurement.resident_warps = std::min(run.chase().warps, 16U);
  EXPECT_THAT(estimate_of(recording, "locality.window").reason, HasSubstr("never ran together"));
}

TEST(doubt, a_footprint_that_another_level_serves_gives_no_window) {
  Axes axes;
  axes = axes.with(setting::level, {Level::l1});
  axes = axes.with(setting::footprint, {mib});
  EXPECT_THAT(estimate_of(record("", "spread", axes), "locality.window").reason,
              HasSubstr("beyond l1"));
  axes = axes.with(setting::level, {Level::l2});
  axes = axes.with(setting::footprint, {4 * kib});
  EXPECT_THAT(estimate_of(record("", "spread", axes), "locality.window").reason,
              HasSubstr("l1, not l2"));
}

TEST(doubt, a_shared_gpu_and_a_moving_clock_are_warned_of) {
  Recording recording = record("", "latency", on({Path::tex1d}));
  recording.source.mps = recording.source.mig = recording.source.watchdog = true;
  recording.runs.front().measurement.clock_mhz = 1400;
  recording.runs.back().measurement.clock_mhz = 1980;
  const std::vector<std::string> warnings = analyze(recording).warnings;
  for (const char* word : {"MPS", "MIG", "watchdog", "between 1400 and 1980 MHz"})
    EXPECT_THAT(warnings, Contains(HasSubstr(word)));
}

TEST(doubt, no_estimate_rests_on_the_nominal_figures) {
  Recording recording = record("", "hierarchy");
  const std::vector<Estimate> estimates = analyze(recording).estimates;
  recording.source = {};
  recording.source.kind = SourceKind::simulated;
  EXPECT_EQ(analyze(recording).estimates, estimates);
}

}  // namespace
}  // namespace texprobe::testing
