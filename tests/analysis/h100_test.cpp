// Holds the findings of the bundled recording to an independent CUDA program's figures for that
// GPU.

#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "model_runs.hpp"
#include "probes/tlb/tlb.hpp"
#include "texprobe/analysis.hpp"
#include "texprobe/detail/units.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::testing {
namespace {

const Findings& h100() {
  static const Findings findings = analyze(formats::load_recording("builtin:h100"));
  return findings;
}

Estimate on_h100(const char* name, Path path, Labels given = {}) {
  given.insert(given.end(), {{"path", name_of(path)}, {"texel_bytes", 4.0}});
  return estimate_of(h100(), name, given);
}

double window(Path path, const char* axis) {
  return ok_number(
      on_h100("locality.window", path, {{"axis", axis}, {"warps", 32.0}, {"level", "l2"}}));
}

TEST(h100, every_path_and_texel_size_holds_about_241_kib) {
  int checked = 0;
  for (const Estimate& capacity : h100().estimates) {
    if (!matches(capacity, "l1.capacity", {{"carveout_bytes", 8192.0}}) ||
        key::path.of(capacity) == Path::constant)
      continue;
    EXPECT_NEAR(ok_number(capacity), 241 * kib, 2 * kib);
    EXPECT_LE(high_of(capacity) - low_of(capacity), 512);
    ++checked;
  }
  EXPECT_EQ(checked, 8 * 5);
}

TEST(h100, hit_latencies_match_the_reference) {
  for (const auto& [path, cycles] : {std::pair{Path::global, 32.0},
                                     {Path::tex1d, 88},
                                     {Path::pitch2d, 109},
                                     {Path::array2d, 109}}) {
    EXPECT_NEAR(ok_number(on_h100("l1.latency", path)), cycles, std::max(4.0, 0.05 * cycles))
        << name_of(path);
  }
}

TEST(h100, a_miss_brings_in_a_row_from_pitched_memory_and_a_tile_from_an_array) {
  EXPECT_EQ(ok_shape(on_h100("l1.sector", Path::tex1d)), (Coord{8, 1, 1}));
  EXPECT_EQ(ok_shape(on_h100("l1.sector", Path::pitch2d)), (Coord{8, 1, 1}));
  EXPECT_EQ(ok_shape(on_h100("l1.sector", Path::array2d)), (Coord{4, 2, 1}));
}

TEST(h100, the_linear_window_ends_between_256_and_512_and_layouts_differ_along_y) {
  EXPECT_GE(window(Path::tex1d, "x"), 256);
  EXPECT_LE(window(Path::tex1d, "x"), 511);
  EXPECT_GE(window(Path::array2d, "y"), 2 * window(Path::pitch2d, "y"));
}

TEST(h100, textures_keep_a_quarter_as_many_texels_at_large_powers_of_two) {
  const auto resident = [](Path path) {
    return ok_number(on_h100("l1.sparse_capacity", path, {{"stride", 1024.0}}));
  };
  EXPECT_NEAR(resident(Path::tex1d) / resident(Path::global), 0.25, 0.01);
}

TEST(h100, the_best_stream_reaches_the_reference_and_none_beats_its_level) {
  // For each cycle and SM, L1 returns 128 bytes and the port to L2 carries 64.
  const Source& gpu = h100().source;
  const double port_gb_s = 64e-3 * gpu.sm_count * gpu.peak_clock_mhz;
  const std::map<Value, double> limits{
      {"l1", 2 * port_gb_s}, {"l2", port_gb_s}, {"dram", gpu.peak_dram_gb_s}};
  double best = 0;
  for (const Estimate& rate : h100().estimates) {
    if (rate.unit != "GB/s" || matches(rate, "link.bandwidth")) continue;
    EXPECT_LT(ok_number(rate), limits.at(label(rate.given, "level")));
    if (matches(rate, "bandwidth.read", {{"level", "dram"}}))
      best = std::max(best, ok_number(rate));
  }
  EXPECT_GE(best, 0.97 * 3060);
}

TEST(h100, shared_memory_conflicts_follow_from_32_banks_of_4_bytes) {
  for (const auto& [stride, cycles] : {std::pair{1.0, 1.0}, {2, 2}, {8, 8}, {32, 32}, {33, 1}}) {
    EXPECT_NEAR(
        ok_number(on_h100("table.cost", Path::shared, {{"spread", 32.0}, {"stride", stride}})),
        cycles, 0.03 * cycles);
  }
}

TEST(h100, constant_memory_and_l2_have_the_shapes_that_mt4g_publishes) {
  EXPECT_EQ(ok_number(on_h100("l1.capacity", Path::constant)), 2048);
  EXPECT_EQ(ok_shape(on_h100("l1.line", Path::constant)), (Coord{16, 1, 1}));
  EXPECT_EQ(on_h100("l2.capacity", Path::constant).value, Value{65536.0});
  EXPECT_EQ(ok_number(on_h100("l2.sector", Path::tex1d)), 32);
  EXPECT_EQ(ok_number(on_h100("l2.line", Path::tex1d)), 128);
}

TEST(h100, latencies_and_the_tlb_are_those_of_the_plain_kernels) {
  const auto expect_holds = [](const Estimate& e, double plain) {
    EXPECT_LE(low_of(e), plain) << e.name;
    EXPECT_GE(high_of(e), plain) << e.name;
  };
  expect_holds(on_h100("l1.latency", Path::shared), 23);
  expect_holds(on_h100("l1.latency", Path::constant), 28);
  for (const Path path : {Path::global, Path::array2d}) {
    expect_holds(estimate_of(h100(), "tlb.reach", {key::path(path)}), 256 * mib);
    expect_holds(estimate_of(h100(), "tlb.penalty", {key::path(path)}), 10);
  }
}

TEST(h100, the_tlbs_reach_is_not_overstated_wherever_the_free_memory_ends) {
  Recording recording = formats::load_recording("builtin:h100");
  for (const std::uint64_t free_mib : {800, 520, 400, 260, 130}) {
    std::erase_if(recording.runs, [&](const texprobe::Run& run) {
      return run.sweep != latency_sweep &&
             (run.sweep != tlb::tlb_sweep || run.experiment->footprint_bytes > free_mib * mib);
    });
    for (const Path path : {Path::global, Path::array2d})
      EXPECT_LE(low_of(estimate_of(recording, "tlb.reach", {key::path(path)})), 256 * mib)
          << free_mib;
  }
}

TEST(h100, a_tile_is_stored_one_word_a_cycle_when_all_lanes_meet_in_a_bank) {
  const double word_gb_s = 4e-3 * h100().source.sm_count * h100().source.peak_clock_mhz;
  const auto rate = [](std::uint32_t stride) {
    return ok_number(on_h100("staging.bandwidth", Path::global, {key::stride(stride)}));
  };
  EXPECT_NEAR(rate(32), word_gb_s, word_gb_s / 10);
  EXPECT_NEAR(rate(33), rate(1), rate(1) / 20);
}

TEST(h100, many_texture_objects_have_two_cliffs_that_one_3d_texture_lacks) {
  const auto cliff = [](Path path, const char* binding, double number) {
    return on_h100("handles.cliff", path, {{"binding", binding}, {"cliff", number}});
  };
  EXPECT_GT(ok_number(cliff(Path::array2d, "pointer", 2)),
            10 * ok_number(cliff(Path::array2d, "pointer", 1)));
  EXPECT_EQ(cliff(Path::array3d, "parameter", 1).status, Status::lower_bound);
}

/// Both were measured within a minute, while an idle process held different amounts of memory.
TEST(h100, l2s_interval_on_uneven_pages_reaches_the_capacity_on_even_ones) {
  const auto capacity = [](const std::string& pages) {
    return estimate_of(formats::load_recording(TEXPROBE_FIXTURES "/h100-" + pages + "-pages.json"),
                       "l2.capacity");
  };
  const double best = ok_number(capacity("even"));
  EXPECT_LT(ok_number(capacity("uneven")), 0.95 * best);
  EXPECT_GE(high_of(capacity("uneven")), best);
}

TEST(h200, has_the_h100s_l1_and_reads_below_its_nominal_4800_gb_s) {
  const std::array both{h100(), analyze(formats::load_recording("builtin:h200"))};
  ComparisonOptions l1;
  l1.only = {"l1."};
  const Comparison comparison = compare(both, l1);
  EXPECT_GT(comparison.rows.size(), 200);
  EXPECT_EQ(comparison.differences(), 0);
  const double rate = ok_number(estimate_of(
      both[1], "bandwidth.read", {{"path", "global"}, {"texel_bytes", 16.0}, {"level", "dram"}}));
  EXPECT_GT(rate, 0.85 * 4800);
  EXPECT_LT(rate, 4800);
}

}  // namespace
}  // namespace texprobe::testing
