// The probes of constant and shared memory, of L2 and of the TLBs, on models whose answers are
// known.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <set>

#include "model_runs.hpp"
#include "probes/core/experiment/route.hpp"
#include "probes/size/size.hpp"
#include "probes/tlb/tlb.hpp"

namespace texprobe::testing {
namespace {

using ::testing::HasSubstr;

void expect_holds(const Estimate& estimate, double truth) {
  EXPECT_EQ(estimate.status, Status::ok) << estimate.name << ": " << estimate.reason;
  if (estimate.status != Status::ok) return;
  EXPECT_LE(low_of(estimate), truth) << estimate.name;
  EXPECT_GE(high_of(estimate), truth) << estimate.name;
  EXPECT_NEAR(ok_number(estimate), truth, truth / 8) << estimate.name;
}

TEST(constant_memory, gives_the_first_cache_and_a_bound_on_the_second) {
  for (const std::uint32_t bytes : {1024U, 2048U, 3072U}) {
    const Findings findings = analyze(
        record("hit=84,miss=330,constant=" + std::to_string(bytes), "size", on({Path::constant})));
    EXPECT_EQ(ok_number(estimate_of(findings, "l1.capacity")), bytes);
    EXPECT_EQ(ok_shape(estimate_of(findings, "l1.line")), (Coord{16, 1, 1}));
    expect_holds(estimate_of(findings, "l1.latency"), 28);
    expect_holds(estimate_of(findings, "l2.latency"), 110);
    const Estimate second = estimate_of(findings, "l2.capacity");
    EXPECT_EQ(second.status, Status::lower_bound);
    EXPECT_EQ(second.value, Value{65536.0});
  }
}

TEST(constant_memory, is_no_smaller_for_one_line_that_misses_in_every_lap) {
  Recording recording = record("noise=0", "size", on({Path::constant}));
  for (texprobe::Run& run : recording.runs) {
    if (run.sweep != size::size_sweep || run.experiment->footprint_bytes > 2 * kib) continue;
    const std::uint64_t laps = run.chase().timed_fetches / run.chase().warm_fetches;
    Histogram& times = run.measurement.histograms.front();
    times.begin()->second -= laps;
    times[106] += laps;
  }
  EXPECT_EQ(ok_number(estimate_of(recording, "l1.capacity")), 2048);
}

TEST(shared_memory, costs_a_cycle_for_each_word_that_its_busiest_bank_gives) {
  const Findings findings = analyze(record(
      "hit=69", "spread", on({Path::shared}).with(setting::spread, {1, 96, 128, 192, 1024, 1056})));
  expect_holds(estimate_of(findings, "l1.latency"), 23);
  // At a stride of s words, gcd(s, 32) lanes meet in a bank. Lanes on one word share it.
  for (const auto& [spread, cycles] :
       std::map<std::uint32_t, double>{{1, 1}, {96, 1}, {128, 4}, {192, 2}, {1024, 32}, {1056, 1}})
    expect_holds(estimate_of(findings, "fetch.cost", {key::spread(spread)}), cycles);
}

TEST(l2, has_the_sector_and_the_line_of_the_model) {
  for (const auto& [sector, line] : {std::pair{32, 128}, {64, 64}, {16, 32}, {64, 512}}) {
    const Findings findings = analyze(
        record("l2=4MiB,sector=" + std::to_string(sector) + ",line=" + std::to_string(line), "l2"));
    EXPECT_EQ(ok_number(estimate_of(findings, "l2.sector")), sector);
    EXPECT_EQ(ok_number(estimate_of(findings, "l2.fetch")), sector);
    EXPECT_EQ(ok_number(estimate_of(findings, "l2.line")), line);
  }
}

TEST(l2, is_timed_from_each_sm) {
  const Findings findings = analyze(record("miss=222,far=120", "l2"));
  for (std::uint32_t sm = 0; sm < 16; ++sm)
    expect_holds(estimate_of(findings, "l2.sm_latency", {key::sm(sm)}), 222 + (8 * sm));
}

TEST(a_chosen_sm, runs_every_chase_and_is_named_in_every_estimate) {
  const Recording recording = record("far=150", "size", Axes{}.with(setting::sm, {10}));
  for (const texprobe::Run& run : recording.runs) EXPECT_EQ(run.measurement.sm, 10);
  const Findings findings = analyze(recording);
  EXPECT_EQ(ok_number(estimate_of(findings, "l1.capacity")), 48 * kib);
  for (const Estimate& e : findings.estimates) EXPECT_EQ(key::sm.of(e), 10) << e.name;
  expect_holds(estimate_of(recording, "l2.latency"), 400);
  EXPECT_THAT(refusal([] { record("", "size", Axes{}.with(setting::sm, {16})); }),
              HasSubstr("SMs 0 to 15"));
}

TEST(tlb, has_the_reach_and_the_penalty_of_the_model) {
  for (const auto& [reach_mib, penalty] : {std::pair{32, 10}, {96, 150}, {512, 40}}) {
    const Findings findings = analyze(record(
        "l2=16MiB,tlb=" + std::to_string(reach_mib) + "MiB,penalty=" + std::to_string(penalty),
        "tlb"));
    for (const Path path : {Path::global, Path::array2d}) {
      SCOPED_TRACE(name_of(path) + " " + std::to_string(reach_mib));
      const Labels first{key::path(path), tlb_key(1)};
      expect_holds(estimate_of(findings, "tlb.reach", first), 1.0 * reach_mib * mib);
      expect_holds(estimate_of(findings, "tlb.penalty", first), penalty);
      EXPECT_EQ(estimate_of(findings, "tlb.reach", {key::path(path), tlb_key(2)}).status,
                Status::lower_bound);
    }
  }
}

TEST(tlb, is_not_found_where_there_is_none) {
  for (const char* model : {"", "noise=20", "outliers=0.001", "outliers=0.05"}) {
    const Findings findings = analyze(record(model, "tlb"));
    EXPECT_NE(estimate_of(findings, "tlb.reach").status, Status::ok) << model;
    for (const Estimate& e : findings.estimates)
      EXPECT_FALSE(e.name.starts_with("tlb.") && e.status == Status::ok) << model;
  }
}

TEST(tlb, is_not_sought_where_a_walk_would_touch_the_pages_unevenly) {
  for (const Path path : {Path::pitch2d, Path::array3d})
    EXPECT_THAT(refusal([&] { record("", "tlb", on({path})); }), HasSubstr("use global"));
}

TEST(tlb, has_no_wrong_value_and_no_second_level_on_random_models) {
  Random random{17};
  int values = 0;
  for (int draw = 0; draw < 60; ++draw) {
    const std::uint64_t reach_mib = 2 * (1 + random.below(std::uint64_t{2} << random.below(9)));
    const std::uint64_t penalty = 8 + random.below(300);
    const std::string model =
        fmt::format("l2={}MiB,miss={},noise={},tlb={}MiB,penalty={}", 2 << random.below(5),
                    150 + random.below(400), 1 + random.below(15), reach_mib, penalty);
    Axes axes;
    if (draw % 4 == 0) axes = axes.with(setting::footprint, {128 * mib, 512 * mib, gib, 2 * gib});
    for (const Estimate& e : analyze(record(model, "tlb", axes)).estimates) {
      if (!e.name.starts_with("tlb.") || e.value == Value{}) continue;
      // A bound speaks only of levels beyond the smallest footprint.
      if (e.status == Status::lower_bound && reach_mib < 8) continue;
      SCOPED_TRACE(model + " " + e.name + " " + name_of(key::path.of(e)));
      const auto truth = static_cast<double>(e.name == "tlb.reach" ? reach_mib * mib : penalty);
      EXPECT_TRUE(tlb_key.of(e) == 1 ? low_of(e) <= truth : e.status != Status::ok);
      EXPECT_TRUE(e.status != Status::ok || high_of(e) >= truth);
      values += e.status == Status::ok ? 1 : 0;
    }
  }
  EXPECT_GE(values, 60);
}

TEST(tlb, does_not_pass_for_the_end_of_l2) {
  EXPECT_THAT(estimate_of(record("l2=32MiB,tlb=8MiB", "hierarchy"), "l2.capacity").reason,
              HasSubstr("TLB"));
  EXPECT_EQ(estimate_of(record("l2=32MiB,tlb=256MiB", "hierarchy"), "l2.capacity").status,
            Status::ok);
}

TEST(tlb, is_undetermined_where_the_latency_jumps_as_no_tlb_makes_it) {
  Recording recording = record("", "tlb", on({Path::global}));
  for (texprobe::Run& run : recording.runs)
    if (run.sweep == tlb::tlb_sweep && run.experiment->footprint_bytes > 64 * mib)
      run.measurement.histograms = {{{500, run.chase().timed_fetches}}};
  EXPECT_EQ(estimate_of(recording, "tlb.reach").status, Status::undetermined);
}

TEST(misaligned_warps, never_share_a_texel_and_start_at_every_offset) {
  for (const auto& [path, axis] : {std::pair{Path::global, Axis::x},
                                   {Path::pitch2d, Axis::x},
                                   {Path::array2d, Axis::y},
                                   {Path::array3d, Axis::z}}) {
    for (const std::uint32_t spread : {32U, 48U, 128U}) {
      Chase e;
      e.path = path;
      e.axis = axis;
      e.spread = spread;
      e.footprint_bytes = mib;
      e.offset = any_offset;
      const Route route{e};
      std::set<Coord> texels;
      std::set<std::uint32_t> offsets;
      for (std::uint32_t i = 0; i < route.length(); ++i) {
        offsets.insert(route.at(i)[index_of(axis)] % 32);
        for (std::uint32_t lane = 0; lane < warp_lanes; ++lane)
          texels.insert(route.for_lane(route.at(i), lane));
      }
      EXPECT_EQ(texels.size(), route.length() * warp_lanes);
      EXPECT_EQ(offsets.size(), 32);
      const auto along = [&](const Coord& texel) { return texel[index_of(axis)]; };
      EXPECT_LT(along(std::ranges::max(texels, {}, along)), route.extent(index_of(axis)));
    }
  }
}

TEST(misaligned_warps, have_a_window_of_their_own_beside_the_aligned_one) {
  // The pipe looks up one line of 32 texels in a cycle, and 1.5 cycles are the limit. At offset
  // 4, a spread over 28 reaches into a second line.
  const Findings findings = analyze(
      record("hit=20", "spread",
             on({Path::global}).with(setting::level, {Level::l1}).with(setting::offset, {0, 4})));
  EXPECT_EQ(ok_number(estimate_of(findings, "locality.window")), 32);
  EXPECT_EQ(ok_number(estimate_of(findings, "locality.offset_window", {key::offset(4)})), 28);
  EXPECT_NO_THROW(estimate_of(record("", "spread"), "locality.offset_window", {{"offset", "any"}}));
}

}  // namespace
}  // namespace texprobe::testing
