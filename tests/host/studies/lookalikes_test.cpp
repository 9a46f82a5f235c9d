// Parts of a cache that look like others.

#include <gmock/gmock.h>

#include "model_runs.hpp"
#include "model_trials.hpp"
#include "texprobe/analysis.hpp"

namespace texprobe::testing {
namespace {

TEST(dram, is_no_far_l2_although_a_tlb_ends_its_plateau) {
  const Findings findings = analyze(
      record("capacity=8192,line=64,sector=64,ways=8,policy=fifo,hit=28,miss=148,dram=208,noise=0,"
             "outliers=0.01,l2=6291456,seed=168,hash=8339,banks=2,burst=4,"
             "tlb=16777216,penalty=100",
             "hierarchy", on({Path::pitch2d})));
  EXPECT_EQ(estimate_of(findings, "l2.far_latency").status, Status::undetermined);
  EXPECT_NEAR(ok_number(estimate_of(findings, "l2.capacity")), 6291456, 0.01 * 6291456);
}

TEST(l2, is_only_bounded_where_a_tlb_ends_its_plateau_a_little_early) {
  const Estimate capacity = estimate_of(
      record(
          "capacity=8704,line=256,sector=64,ways=16,policy=random,tile=16x2x2,l2=3252KiB,hit=100,"
          "miss=388,dram=445,noise=2,seed=705021,hash=490757,banks=2,burst=3,tlb=2MiB,penalty=53",
          "hierarchy", on({Path::pitch2d}, {16})),
      "l2.capacity");
  EXPECT_NE(capacity.status, Status::ok);
  EXPECT_THAT(capacity.reason, ::testing::HasSubstr("TLB"));
}

TEST(l2, has_no_end_or_far_half_where_a_tlb_makes_the_step) {
  for (const char* model : {"l2=10MiB,miss=490,dram=540,tlb=22MiB,penalty=200",
                            "l2=24MiB,miss=160,dram=540,tlb=2MiB,penalty=290"}) {
    const Findings findings = analyze(record(model, "hierarchy"));
    EXPECT_EQ(estimate_of(findings, "l2.capacity").status, Status::undetermined) << model;
    EXPECT_EQ(estimate_of(findings, "l2.far_latency").status, Status::undetermined) << model;
  }
}

TEST(a_bank, is_not_counted_twice_where_a_burst_passes_half_its_sets_over) {
  const Recording recording = record(
      "capacity=3KiB,line=256,sector=32,ways=2,tile=8x8x1,l2=19109KiB,hit=51,miss=353,dram=485,"
      "noise=0,interrupts=0.002,seed=456267,hash=798688,banks=2,burst=5",
      "replacement", on({Path::pitch2d}));
  EXPECT_EQ(estimate_of(recording, "l1.banks").status, Status::undetermined);
}

TEST(a_bank, of_the_data_store_is_no_set) {
  const Findings findings = analyze(
      record("capacity=12288,line=128,sector=64,ways=16,policy=aged,hit=28,miss=238,dram=388,"
             "noise=3,outliers=0.01,interrupts=0.05,l2=5120000,seed=266,hash=3861,banks=2,burst=3,"
             "tlb=23068672,penalty=40,age=2",
             "sets", on({Path::pitch2d}, {2})));
  EXPECT_EQ(ok_number(estimate_of(findings, "l1.sets")), 8);
  EXPECT_EQ(ok_number(estimate_of(findings, "l1.ways")), 16);
}

TEST(a_set, is_no_bank_although_there_are_only_two) {
  for (const std::string policy : {"lru", "random", "aged"}) {
    const Findings findings =
        analyze(record("capacity=12KiB,ways=48,hash=1,policy=" + policy, "sets"));
    EXPECT_EQ(ok_number(estimate_of(findings, "l1.sets")), 2) << policy;
    EXPECT_EQ(ok_number(estimate_of(findings, "l1.ways")), 48) << policy;
  }
}

TEST(mixed_caches, get_no_wrong_answer) {
  const Score score = run_trials(40, 1, Range::mixed);
  EXPECT_THAT(score.faults, ::testing::IsEmpty());
  EXPECT_GE(score.by_name.at("l1.ways").ok, 20);
}

}  // namespace
}  // namespace texprobe::testing
