// A recording beside another tool's curve.

#include <gmock/gmock.h>

#include "model_runs.hpp"
#include "program_runs.hpp"

namespace texprobe::cli {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

/// A model with an L1 of 48 KiB, whose hits take 90 cycles and whose misses take 330.
void record_published_model(const std::string& path) {
  ASSERT_EQ(texprobe("probe size --path " + path +
                     " --device model:capacity=48KiB,hit=90,miss=330 --record card.json --force")
                .status,
            0);
}

/// Writes curve.txt as gpu-benches does, or else as MT4G does.
void write_published(bool gpu_benches, int l1_kib, int hit_cycles) {
  std::ofstream file{"curve.txt"};
  if (gpu_benches) file << "clock: 1980\n";
  for (int size_kib = 4; size_kib <= 200; size_kib += 4) {
    const std::string cycles = " " + std::to_string(hit_cycles + (size_kib > l1_kib ? 240 : 0));
    if (gpu_benches)
      file << "1000 1980 " << size_kib << " 16.2" << cycles << "\n";
    else
      file << size_kib * 1024 << testing::repeated(cycles, 200) << "\n";
  }
}

TEST_F(program, a_card_is_like_a_curve_in_every_output_and_the_timers_are_stated) {
  record_published_model("global");
  write_published(true, 48, 90);
  const auto says_so =
      AllOf(HasSubstr("is like the curve in all that both show"), HasSubstr("l1.capacity"),
            HasSubstr("l1.latency"), HasSubstr("The timers differ"));
  EXPECT_THAT(unwrapped(texprobe("compare card.json curve.txt").out), says_so);
  EXPECT_THAT(texprobe("compare curve.txt card.json -o -").out,
              AllOf(says_so, HasSubstr("Is this card like the published one?")));
  EXPECT_THAT(texprobe("compare card.json curve.txt --json -").out,
              AllOf(HasSubstr(R"("differences":0)"), HasSubstr(R"("name":"l1.capacity")"),
                    HasSubstr("The timers differ")));
  EXPECT_EQ(texprobe("compare card.json curve.txt --fail-on-change").status, 0);
}

TEST_F(program, a_bound_or_a_wide_interval_is_no_likeness) {
  record_published_model("global");
  for (const char* rest : {"", "256,330\n512,330\n1024,330\n", "40,90\n54,330\n64,330\n96,330\n"}) {
    std::ofstream{"curve.txt"} << "KB,cycles\n1,90\n2,90\n4,90\n8,90\n16,90\n32,90\n" << rest;
    EXPECT_THAT(unwrapped(texprobe("compare card.json curve.txt --only l1").out),
                AllOf(HasSubstr("is like the curve in l1.latency."),
                      HasSubstr("The curve is too coarse to tell for l1.capacity."),
                      HasSubstr("0 of 1 estimates differ")))
        << rest;
    EXPECT_THAT(texprobe("compare card.json curve.txt -o -").out, HasSubstr("Partly undetermined"));
    EXPECT_EQ(texprobe("compare card.json curve.txt --only l1.capacity --fail-on-change").status,
              2);
  }
}

TEST_F(program, a_curve_may_be_slower_only_by_what_its_own_timer_adds) {
  record_published_model("tex1d");
  const auto status_at = [](int hit_cycles) {
    write_published(false, 48, hit_cycles);
    return texprobe("compare card.json curve.txt --fail-on-change").status;
  };
  EXPECT_EQ(status_at(70), 1);
  EXPECT_EQ(status_at(130), 1);
  EXPECT_EQ(status_at(110), 0);
  EXPECT_THAT(unwrapped(texprobe("compare card.json curve.txt").out),
              AllOf(HasSubstr("up to 30 cycles higher"), HasSubstr("taken for tex1d")));
  record_published_model("global");
  write_published(true, 48, 110);
  EXPECT_EQ(texprobe("compare card.json curve.txt --fail-on-change").status, 1);
}

TEST_F(program, across_paths_a_curves_sizes_are_compared_and_its_latencies_are_not) {
  record_published_model("tex1d");
  write_published(true, 96, 30);
  EXPECT_THAT(
      unwrapped(texprobe("compare card.json curve.txt").out),
      AllOf(HasSubstr("is unlike the curve in l1.capacity."),
            HasSubstr("only for another path, tex1d"), HasSubstr("measure with --path global")));
  EXPECT_THAT(unwrapped(texprobe("compare card.json curve.txt --path tex1d").out),
              AllOf(HasSubstr("l1.latency"), Not(HasSubstr("another path"))));
}

}  // namespace
}  // namespace texprobe::cli
