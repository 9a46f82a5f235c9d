// Studies and analysis together, against model caches whose answers follow from their parameters.

#include <gmock/gmock.h>

#include "model_runs.hpp"
#include "model_trials.hpp"
#include "probes/core/estimate/pairs.hpp"
#include "probes/sector/sector.hpp"
#include "probes/spread/spread.hpp"
#include "texprobe/analysis.hpp"
#include "texprobe/detail/units.hpp"

namespace texprobe::testing {
namespace {

TEST(studies, size_is_recovered_to_the_line_on_every_path) {
  const Findings findings = analyze(record("capacity=37248,ways=3", "size", on(all_of<Path>())));
  for (const Path path : all_of<Path>()) {
    EXPECT_EQ(ok_number(estimate_of(findings, "l1.capacity", {{"path", name_of(path)}})), 37248)
        << name_of(path);
  }
}

TEST(studies, a_characterization_keeps_each_warp_at_a_narrow_and_at_a_wide_spread) {
  Axes axes = on({Path::tex1d}).with(setting::level, {Level::l2}).with(setting::warps, {32U});
  axes.characterizing = true;
  const Recording recording = record("", "spread", axes);
  std::map<std::uint32_t, std::size_t> histograms;
  for (const texprobe::Run& run : recording.runs)
    if (run.sweep == spread::spread_sweep && run.chase().warps == 32)
      histograms[run.chase().spread] = run.measurement.histograms.size();
  ASSERT_GT(histograms.size(), 10);
  for (const auto& [spread, count] : histograms)
    EXPECT_EQ(count, spread == 32 || spread == 1024 ? 32 : 1) << spread;
}

TEST(studies, a_users_own_footprints_bracket_the_size) {
  Axes axes;
  axes = axes.with(setting::footprint, {16 * kib, 40 * kib, 46 * kib, 52 * kib, 64 * kib});
  const Estimate capacity = estimate_of(record("", "size", axes), "l1.capacity");
  EXPECT_EQ(ok_number(capacity), 46 * kib);
  EXPECT_EQ(high_of(capacity), 52 * kib);
}

TEST(studies, a_stride_beyond_the_line_is_not_called_the_capacity) {
  Axes axes;
  axes.chosen["stride"] = {{512, true}};
  const Findings findings = analyze(record("", "size", axes));
  EXPECT_EQ(ok_number(estimate_of(findings, "l1.sparse_capacity", {{"stride", 128.0}})), 384 / 4);
  EXPECT_THROW(estimate_of(findings, "l1.capacity"), std::runtime_error);
}

TEST(studies, latencies_have_the_timer_removed) {
  const Findings findings =
      analyze(record("hit=41,miss=222,dram=555", "latency", on({Path::array2d})));
  EXPECT_NEAR(ok_number(estimate_of(findings, "l1.latency")), 41, 0.5);
  EXPECT_NEAR(ok_number(estimate_of(findings, "l2.latency")), 222, 0.5);
  EXPECT_NEAR(ok_number(estimate_of(findings, "dram.latency")), 555, 3);
}

TEST(studies, each_carveout_is_labelled_as_granted) {
  Axes axes;
  axes = axes.with(setting::carveout, {0, kib, 20 * kib});
  const Findings findings = analyze(record("", "carveout", axes));
  for (const double taken : {0.0, 12.0 * kib, 24.0 * kib}) {
    EXPECT_EQ(ok_number(estimate_of(findings, "l1.capacity", {{"carveout_bytes", taken}})),
              (48 * kib) - taken);
  }
}

TEST(studies, a_deep_tile_shows_in_the_sector_and_its_map) {
  const Recording recording = record("tile=4x4x4,sector=32", "sector", on({Path::array3d}));
  EXPECT_EQ(ok_shape(estimate_of(recording, "l1.sector")), (Coord{2, 2, 2}));
  const auto map = sector::sector_map(recording, {Path::array3d, 4}).value_or(sector::SectorMap{});
  ASSERT_EQ(std::count(map.hits.begin(), map.hits.end(), true), 8);
  EXPECT_TRUE(map.hits[map.index_of({1, 1, 1})]);
}

TEST(studies, the_line_is_found_in_a_cache_of_two_sets) {
  const Recording recording = record("capacity=4KiB,line=128,sector=128,ways=16", "size");
  EXPECT_EQ(ok_shape(estimate_of(recording, "l1.line")), (Coord{32, 1, 1}));
}

TEST(studies, sparse_capacity_follows_the_sets_that_a_stride_reaches) {
  const Findings findings = analyze(record("capacity=8KiB", "line", on({Path::global})));
  for (const auto& [stride, texels] : {std::pair{32.0, 64}, {64, 32}, {96, 64}, {1024, 4}}) {
    EXPECT_EQ(ok_number(estimate_of(findings, "l1.sparse_capacity", {{"stride", stride}})), texels)
        << stride;
  }
}

/// 32 warps that wait 320 cycles cost 10 each, so the limit is 15. A sector takes half a cycle to
/// fill and a line one to look up: the window is where a warp passes 30 sectors or 15 lines.
TEST(studies, the_window_ends_where_the_pipe_outweighs_the_latency) {
  const Axes axes = on({Path::pitch2d, Path::array2d});
  const Findings findings = analyze(record("miss=320,noise=0,l2=64MiB", "spread", axes));
  const auto window = [&](const char* path, const char* axis) {
    return ok_number(estimate_of(findings, "locality.window", {{"path", path}, {"axis", axis}}));
  };
  EXPECT_NEAR(window("pitch2d", "x"), 240, 16);
  EXPECT_NEAR(window("pitch2d", "y"), 15, 1);
  EXPECT_NEAR(window("array2d", "y"), 60, 4);
}

TEST(studies, one_warp_never_leaves_the_window) {
  Axes axes;
  axes = axes.with(setting::warps, {1});
  const Estimate window = estimate_of(record("", "spread", axes), "locality.window");
  EXPECT_EQ(window.status, Status::lower_bound);
  EXPECT_GT(low_of(window), 32 * 8192);
}

TEST(studies, occupancy_divides_the_cost_and_leaves_the_latency) {
  const Findings findings = analyze(record("l2=64MiB", "occupancy"));
  for (const double warps : {1.0, 8.0, 32.0}) {
    const Labels given{{"spread", 32.0}, {"warps", warps}};
    EXPECT_NEAR(ok_number(estimate_of(findings, "fetch.cost", given)), 301 / warps, 12 / warps);
    EXPECT_NEAR(ok_number(estimate_of(findings, "fetch.latency", given)), 301, 12);
  }
}

TEST(studies, the_hierarchy_finds_the_end_of_l2) {
  const Estimate capacity = estimate_of(record("l2=6MiB", "hierarchy"), "l2.capacity");
  EXPECT_NEAR(ok_number(capacity), 6 * mib, 0.01 * 6 * mib);
  EXPECT_GE(high_of(capacity), 6 * mib);
  EXPECT_LT(high_of(capacity), 1.02 * 6 * mib);
}

TEST(studies, replacement_tells_the_policies_and_ways_apart) {
  for (const std::string policy : {"lru", "fifo"}) {
    const Findings findings = analyze(record("ways=6,policy=" + policy, "replacement"));
    EXPECT_EQ(estimate_of(findings, "l1.policy").value, Value{policy});
    EXPECT_EQ(ok_number(estimate_of(findings, "l1.ways")), 6);
  }
  const Findings findings = analyze(record("policy=random", "replacement"));
  EXPECT_EQ(estimate_of(findings, "l1.policy").value, Value{"random"});
  EXPECT_EQ(ok_number(estimate_of(findings, "l1.ways")), 4);
}

TEST(studies, reuse_fails_once_the_warps_lines_outnumber_the_caches) {
  const Findings findings = analyze(record("capacity=16KiB,ways=full", "reuse"));
  EXPECT_EQ(ok_number(estimate_of(findings, "l1.reuse", {{"warps", 1.0}, {"distance", 32.0}})), 1);
  EXPECT_EQ(ok_number(estimate_of(findings, "l1.reuse", {{"warps", 8.0}, {"distance", 32.0}})), 0);
}

TEST(studies, paths_that_share_one_cache_evict_each_other) {
  EXPECT_EQ(ok_number(estimate_of(record("", "sharing"), "l1.evicted",
                                  {{"path", "tex1d"}, {"rival", "global"}})),
            1);
}

TEST(studies, random_caches_are_recovered) {
  Score score = run_trials(120, 2024, Range::usual);
  EXPECT_THAT(score.faults, ::testing::IsEmpty());
  EXPECT_GE(score.by_name["l1.capacity"].ok, 0.95 * score.draws);
  EXPECT_GE(score.by_name["l1.capacity"].covered, 0.95 * score.draws);
  EXPECT_GE(score.by_name["l1.sector"].ok, 0.98 * score.draws);
  EXPECT_GE(score.by_name["l1.line"].ok, 0.98 * score.draws);
}

TEST(studies, no_cache_in_the_models_whole_range_gets_a_wrong_answer) {
  const Score score = run_trials(100, 2024, Range::whole);
  EXPECT_THAT(score.faults, ::testing::IsEmpty());
  Tally all;
  for (const auto& [name, tally] : score.by_name) {
    all.estimates += tally.estimates;
    all.answered += tally.answered;
    all.covered += tally.covered;
  }
  EXPECT_GE(all.answered, 0.4 * all.estimates);
  EXPECT_GE(all.covered, 0.95 * all.answered);
}

}  // namespace
}  // namespace texprobe::testing
