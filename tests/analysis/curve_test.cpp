#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <functional>

#include "analysis/random.hpp"
#include "curve_trials.hpp"
#include "model_runs.hpp"
#include "texprobe/analysis.hpp"
#include "texprobe/comparison.hpp"
#include "texprobe/detail/units.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::testing {
namespace {

/// Footprints from 1 KiB to `last_bytes`, 4% apart, each with `times` values of `cycles_at`.
Findings analyze_curve(double last_bytes, int times,
                       const std::function<double(double)>& cycles_at) {
  Recording recording;
  recording.source.kind = SourceKind::imported;
  for (std::uint64_t bytes = kib; static_cast<double>(bytes) <= last_bytes; bytes += bytes / 25) {
    recording.curve.push_back({bytes, {}});
    for (int i = 0; i < times; ++i)
      recording.curve.back().cycles.push_back(cycles_at(static_cast<double>(bytes)));
  }
  return analyze(recording);
}

/// From 0 at `capacity` to 1 at a quarter more.
double beyond(double bytes, double capacity) {
  return std::clamp(4 * ((bytes / capacity) - 1), 0.0, 1.0);
}

void expect_to_hold(const Estimate& estimate, double truth) {
  EXPECT_EQ(estimate.status, Status::ok) << estimate.name << ": " << estimate.reason;
  EXPECT_LE(low_of(estimate), truth) << estimate.name;
  EXPECT_GE(high_of(estimate), truth) << estimate.name;
}

TEST(curve, four_levels_with_drift_and_noise_are_told_apart) {
  Random random{1};
  const Findings findings = analyze_curve(2 * gib, 1, [&](double bytes) {
    const double level = 110 + std::min(4.0, bytes / 4096) + (120 * beyond(bytes, 16 * kib)) +
                         (300 * beyond(bytes, 4 * mib)) + (250 * beyond(bytes, 128 * mib));
    return level * (1 + (0.004 * random.bell()));
  });
  expect_to_hold(estimate_of(findings, "l1.capacity"), 16 * kib);
  expect_to_hold(estimate_of(findings, "l2.capacity"), 4 * mib);
  EXPECT_NEAR(ok_number(estimate_of(findings, "l1.latency")), 112, 3);
  EXPECT_NEAR(ok_number(estimate_of(findings, "l2.latency")), 234, 3);
  EXPECT_NEAR(ok_number(estimate_of(findings, "dram.latency")), 784, 5);
}

TEST(curve, single_fetches_and_repeated_averages_give_the_same_capacity) {
  Random random{2};
  const auto fetch = [&](double bytes) {
    return (random.uniform() < beyond(bytes, 32 * kib) ? 260 : 130) + (4 * random.bell());
  };
  const auto average = [&](double bytes) {
    return 130 + (130 * beyond(bytes, 32 * kib)) + (0.3 * random.bell());
  };
  expect_to_hold(estimate_of(analyze_curve(mib, 255, fetch), "l1.capacity"), 32 * kib);
  expect_to_hold(estimate_of(analyze_curve(mib, 20, average), "l1.capacity"), 32 * kib);
}

TEST(curve, the_long_shoulder_of_a_random_walk_is_no_level) {
  const auto outside = [](double bytes, double capacity) {
    return std::max(0.0, 1 - (capacity / bytes));
  };
  const Findings findings = analyze_curve(gib, 1, [&](double bytes) {
    return 120 + (100 * outside(bytes, 16 * kib)) + (380 * outside(bytes, 8 * mib));
  });
  expect_to_hold(estimate_of(findings, "l1.capacity"), 16 * kib);
  expect_to_hold(estimate_of(findings, "l2.capacity"), 8 * mib);
  EXPECT_NEAR(ok_number(estimate_of(findings, "l2.latency")), 220, 0.05 * 220);
  EXPECT_NEAR(ok_number(estimate_of(findings, "dram.latency")), 600, 0.05 * 600);
}

TEST(curve, a_curve_that_starts_by_falling_does_not_pass_l2_for_l1) {
  const Findings findings = analyze_curve(mib, 1, [](double bytes) {
    return 120 + (125.0 * kib / bytes) + (100 * beyond(bytes, 64 * kib));
  });
  EXPECT_EQ(estimate_of(findings, "l1.capacity").status, Status::undetermined);
}

TEST(curve, noise_and_few_fetches_widen_the_interval_or_give_no_value) {
  int answered = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Random random{seed};
    const int times = std::array{1, 1, 4, 16}.at(seed % 4);
    const Estimate capacity = estimate_of(
        analyze_curve(mib, times,
                      [&](double bytes) {
                        const double share = std::clamp((bytes / (16 * kib)) - 1, 0.0, 1.0);
                        if (times == 1) return (120 + (100 * share)) * (1 + (0.01 * random.bell()));
                        return random.uniform() < share ? 220.0 : 120.0;
                      }),
        "l1.capacity");
    if (capacity.status == Status::undetermined) continue;
    EXPECT_LE(low_of(capacity), 16 * kib) << "seed " << seed;
    ++answered;
  }
  EXPECT_EQ(answered, 45);
}

TEST(curve, a_flat_curve_gives_a_lower_bound) {
  for (const int times : {1, 100}) {
    EXPECT_EQ(
        estimate_of(analyze_curve(mib, times, [](double) { return 90; }), "l1.capacity").status,
        Status::lower_bound);
  }
}

TEST(curve, pure_noise_never_gives_ok) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random{seed};
    const double width = 20 + (600 * random.uniform());
    const Findings findings =
        analyze_curve(std::ldexp(1536, static_cast<int>(seed % 7)), seed % 3 == 0 ? 32 : 1,
                      [&](double) { return 50 + (width * random.uniform()); });
    ASSERT_NE(estimate_of(findings, "l1.capacity").status, Status::ok) << "seed " << seed;
  }
}

TEST(curve, generated_curves_hold_the_truth_and_most_get_an_answer) {
  const CurveScore score = score_curves(600, 0);
  EXPECT_EQ(score.faults, std::vector<std::string>{});
  for (const auto& [name, tally] : score.by_name)
    EXPECT_GT(tally.answered, 0.6 * tally.possible) << name;
}

/// Other tools' own files, from the folder that TEXPROBE_CURVES names.
class peer_curve : public ::testing::Test {
 protected:
  using Strings = std::vector<std::string>;

  void SetUp() override {
    const char* const folder = std::getenv("TEXPROBE_CURVES");  // NOLINT(concurrency-mt-unsafe)
    if (folder == nullptr || *folder == '\0') GTEST_SKIP() << "TEXPROBE_CURVES is not set";
    folder_ = folder;
  }
  [[nodiscard]] double value(const char* file, const char* name) const {
    return ok_number(estimate_of(formats::load_recording(folder_ / file), name));
  }
  [[nodiscard]] Findings findings(const char* file) const {
    return analyze(formats::load_recording(folder_ / file));
  }
  /// The names of the estimates in which the `bundled` GPU differs from `file`, and agrees with it.
  [[nodiscard]] std::pair<Strings, Strings> beside(const char* bundled, const char* file) const {
    const Findings gpu = analyze(formats::load_recording(bundled));
    std::pair<Strings, Strings> names;
    for (const Comparison::Row& row : compare(std::vector{gpu, findings(file)}).rows)
      (row.differs() ? names.first : names.second).push_back(row.name);
    return names;
  }

 private:
  std::filesystem::path folder_;
};

TEST_F(peer_curve, mt4g_sweeps_give_the_last_clean_footprint) {
  EXPECT_NEAR(value("mt4g-h100-texture.txt", "l1.capacity"), 238592, kib);
  EXPECT_NEAR(value("mt4g-t1000-texture.txt", "l1.capacity"), 58368, kib);
  EXPECT_NEAR(value("mt4g-p6000-texture.txt", "l1.capacity"), 24576, kib);
}

TEST_F(peer_curve, the_v100_table_gives_its_bracket_and_plateaus) {
  const char* const file = "gpu-benches-v100.txt";
  EXPECT_GE(value(file, "l1.capacity"), 120.8 * kib);
  EXPECT_LE(value(file, "l1.capacity"), 125.4 * kib);
  EXPECT_NEAR(value(file, "l1.latency"), 28, 0.05 * 28);
  EXPECT_NEAR(value(file, "l2.latency"), 212, 0.05 * 212);
  EXPECT_NEAR(value(file, "dram.latency"), 425, 0.05 * 425);
}

TEST_F(peer_curve, the_gh200_table_gives_its_bracket_and_plateaus_despite_drift) {
  const char* const file = "gpu-benches-gh200.txt";
  EXPECT_GE(value(file, "l1.capacity"), 212.9 * kib);
  EXPECT_LE(value(file, "l1.capacity"), 221.0 * kib);
  EXPECT_NEAR(value(file, "l1.latency"), 32, 0.05 * 32);
  EXPECT_NEAR(value(file, "l2.latency"), 280, 0.05 * 280);
  EXPECT_NEAR(value(file, "dram.latency"), 680, 0.05 * 680);
}

TEST_F(peer_curve, the_far_half_of_the_gh200s_l2_is_a_plateau) {
  const Findings gh200 = findings("gpu-benches-gh200.txt");
  EXPECT_NEAR(ok_number(estimate_of(gh200, "plateau.latency", {{"plateau", 3.0}})), 500, 15);
  EXPECT_NEAR(ok_number(estimate_of(gh200, "plateau.end", {{"plateau", 3.0}})), 55 * mib, 2 * mib);
  EXPECT_NEAR(ok_number(estimate_of(gh200, "l2.far_latency")), 500, 15);
}

TEST_F(peer_curve, a_hopper_is_like_its_own_kind_and_unlike_older_cards) {
  using ::testing::Contains, ::testing::IsEmpty, ::testing::Pair, ::testing::SizeIs;
  // A GH200 has the L2 of an H200, which is a fifth larger than an H100's. This one's DRAM takes
  // 690 cycles, and that of the recorded H200 650.
  EXPECT_THAT(beside("builtin:h200", "gpu-benches-gh200.txt"),
              Pair(::testing::ElementsAre("dram.latency"), SizeIs(5)));
  EXPECT_THAT(beside("builtin:h100", "mt4g-h100-texture.txt"), Pair(IsEmpty(), SizeIs(2)));
  for (const char* file :
       {"gpu-benches-v100.txt", "mt4g-t1000-texture.txt", "mt4g-p6000-texture.txt"})
    EXPECT_THAT(beside("builtin:h100", file).first, Contains("l1.capacity")) << file;
}

}  // namespace
}  // namespace texprobe::testing
