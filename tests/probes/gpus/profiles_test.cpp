// What texprobe finds on the model of each GPU that it has never run on.

#include <gmock/gmock.h>

#include "altered_device.hpp"
#include "analysis/statistics.hpp"
#include "host/devices/model/model_device.hpp"
#include "host/devices/profiles.hpp"
#include "model_runs.hpp"
#include "probes/bandwidth/bandwidth.hpp"
#include "probes/characterize/characterize.hpp"
#include "probes/core/experiment/gpu.hpp"
#include "probes/core/probe.hpp"
#include "probes/l2/l2.hpp"
#include "probes/sets/sets.hpp"
#include "texprobe/analysis.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

Findings characterization(Device& device, const std::vector<Path>& paths = {}) {
  Recording recording;
  recording.source = device.source();
  {
    Campaign campaign{device, recording};
    characterize(campaign, paths.empty() ? Axes{} : on(paths));
  }
  return analyze(recording);
}

/// What the model was built with, for the estimates that show a parameter.
std::optional<double> truth_of(const Estimate& e, const ModelParameters& p, const Gpu& gpu) {
  if (!goes_through_l1(key::path.of(e))) {
    const std::map<std::string_view, double> tables{{quantity::l1_latency, p.hit_cycles / 3},
                                                    {quantity::l2_latency, p.miss_cycles / 3},
                                                    {quantity::l1_capacity, p.constant_bytes}};
    return tables.contains(e.name) ? std::optional{tables.at(e.name)} : std::nullopt;
  }
  const std::map<std::string_view, double> plain{
      {quantity::l2_sm_latency, p.miss_cycles},
      {l2::l2_sector, p.sector_bytes},
      {l2::l2_line, p.line_bytes},
      // The model has no TLB, so any that is found is wrong.
      {tlb_reach, 0},
      {quantity::l1_latency, p.hit_cycles},
      {quantity::l2_latency, p.miss_cycles},
      {quantity::dram_latency, p.dram_cycles},
      {quantity::l2_capacity, p.l2_bytes},
      {sets::l1_ways, p.ways}};
  if (matches(e, quantity::l1_capacity)) return gpu.sm.store_bytes - key::carveout.of(e);
  return plain.contains(e.name) ? std::optional{plain.at(e.name)} : std::nullopt;
}

/// The estimate like `e` among those of a GPU whose L2 is so large that L1 serves none of it.
const Estimate* counterpart_of(const Estimate& e, const Findings& roomy) {
  Labels given = e.given;
  std::erase_if(given, [](const auto& entry) { return entry.first == "footprint_bytes"; });
  const auto found = std::ranges::find_if(
      roomy.estimates, [&](const Estimate& other) { return matches(other, e.name, given); });
  return found == roomy.estimates.end() || found->status != Status::ok ? nullptr : &*found;
}

class each_gpu : public ::testing::TestWithParam<std::size_t> {};

TEST_P(each_gpu, is_characterized_with_no_wrong_ok_and_nothing_disturbed) {
  const auto& [name, gpu] = all_profiles()[GetParam()];
  const ModelParameters p = parse_model("gpu=" + std::string{name});
  const Findings findings = characterization(*open_model(p));
  ModelParameters large = p;
  large.l2_bytes = 48 * mib;
  const Findings roomy = characterization(*open_model(large), {Path::tex1d, Path::array2d});
  EXPECT_EQ(findings.source.kind, SourceKind::simulated);
  std::set<std::string> checked;
  for (const Estimate& e : findings.estimates) {
    SCOPED_TRACE(e.name + " on " + name_of(key::path.of(e)));
    EXPECT_NE(e.status, Status::disturbed);
    if (e.status != Status::ok) continue;
    EXPECT_FALSE(gpu.sm.global_skips_l1 && key::path.of(e) == Path::global);
    if (matches(e, quantity::l1_sector) || matches(e, quantity::l1_line)) {
      const std::uint32_t bytes = matches(e, quantity::l1_line) ? p.line_bytes : p.sector_bytes;
      EXPECT_EQ(volume(ok_shape(e)) * key::texel_bytes.of(e),
                key::path.of(e) == Path::constant ? 64 : bytes);
    } else if (const auto truth = truth_of(e, p, gpu)) {
      EXPECT_LE(low_of(e), *truth);
      EXPECT_GE(high_of(e), *truth);
    } else if (const Estimate* const other = counterpart_of(e, roomy);
               other != nullptr && key::level.is_in(e)) {
      EXPECT_LE(low_of(e), high_of(*other));
      EXPECT_GE(high_of(e), low_of(*other));
    } else {
      continue;
    }
    checked.insert(e.name);
  }
  EXPECT_THAT(checked, ::testing::IsSupersetOf({"l1.capacity", "l1.line", "l2.latency",
                                                "l2.capacity", "dram.latency", "l2.line",
                                                "l2.sm_latency", "locality.window", "fetch.cost"}));
}

INSTANTIATE_TEST_SUITE_P(profiles, each_gpu,
                         ::testing::Range(std::size_t{0}, all_profiles().size()),
                         [](const auto& test) {
                           std::string name{all_profiles()[test.param].key};
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

TEST(small_l2, gives_no_window_where_l1_serves_much_of_it_and_a_true_one_where_it_serves_little) {
  const auto window = [](const std::string& model) {
    return estimate_of(record(model, "spread"), "locality.window");
  };
  EXPECT_THAT(window("capacity=128KiB,l2=1MiB").reason, HasSubstr("l1 may serve 20%"));
  EXPECT_THAT(window("capacity=2MiB,l2=12MiB").reason, HasSubstr("l1 may serve 25%"));
  const Recording overfull =
      record("gpu=rtx3060", "spread",
             Axes{}.with(setting::level, {Level::l2}).with(setting::footprint, {3 * mib}));
  EXPECT_THAT(estimate_of(overfull, "locality.window").reason, HasSubstr("beyond l2"));
  EXPECT_EQ(ok_number(window("gpu=rtx3060")), ok_number(window("capacity=128KiB,l2=32MiB")));
}

TEST(model_l2, keeps_what_a_walk_through_dram_has_fetched_and_loses_the_oldest) {
  const auto median_of = [](std::uint64_t footprint_bytes, Level level, std::uint32_t warm) {
    Chase e;
    e.footprint_bytes = footprint_bytes;
    e.stride[0] = 32;
    e.level = level;
    e.warm_fetches = warm;
    e.timed_fetches = 64;
    return quantile(
        pooled(open_model(parse_model("l2=1MiB,noise=0"))->run(std::array{Experiment{e}}).front()),
        0.5);
  };
  EXPECT_NEAR(median_of(mib, Level::dram, 0), 600, 10);
  EXPECT_NEAR(median_of(mib, Level::dram, 8192), 300, 10);
  EXPECT_NEAR(median_of(mib + 128, Level::dram, 8193), 600, 10);
}

TEST(gtx1080, passes_the_selftest_and_each_warp_warms_its_own_l1) {
  const auto device = open_model(parse_model("gpu=gtx1080"));
  selftest(*device, true, [](const CheckResult& result) {
    EXPECT_EQ(result.outcome, CheckResult::Outcome::passed) << result.fault;
  });
  const Recording recording = record(
      *device, "occupancy", Axes{}.with(setting::level, {Level::l1}).with(setting::warps, {8}));
  EXPECT_LT(high_of(estimate_of(recording, "fetch.latency", {key::warps(8), key::spread(32)})),
            100);
  EXPECT_THAT(analyze(recording).warnings, Contains(HasSubstr("two L1s")));
}

TEST(a_rate, has_no_value_unless_the_level_that_it_names_served_it) {
  const auto reason_after = [](auto change, Path path, Level level) {
    Recording recording = formats::load_recording("builtin:h100");
    change(recording);
    return estimate_of(recording, "bandwidth.read", {key::path(path), key::level(level)}).reason;
  };
  const auto bypass = [](Recording& recording) {
    for (texprobe::Run& run : recording.runs)
      if (run.sweep == latency_sweep && run.experiment->path == Path::global &&
          run.experiment->level == Level::l1)
        run.measurement.histograms = {{{280, 1024}}};
  };
  EXPECT_THAT(reason_after(bypass, Path::global, Level::l1), HasSubstr("bypasses l1"));
  EXPECT_THAT(
      reason_after([](Recording& r) { r.source.l2_bytes = 300 * mib; }, Path::tex1d, Level::dram),
      HasSubstr("too large for l2"));
  const auto shrink = [](Recording& recording) {
    for (texprobe::Run& run : recording.runs)
      if (run.sweep == bandwidth::bandwidth_sweep)
        run.experiment.edit().footprint_bytes = 512 * kib;
  };
  EXPECT_THAT(reason_after(shrink, Path::tex1d, Level::l2), HasSubstr("too large for l1"));
}

TEST(a_desktop, keeps_l2s_capacity_without_one_footprint_and_allows_for_a_slow_or_moving_clock) {
  const auto capacity_if = [](const AlteredDevice::Alter& alter) {
    AlteredDevice device{open_model({}), alter};
    return estimate_of(record(device, "hierarchy"), "l2.capacity");
  };
  const auto losing = [](std::uint64_t from, std::uint64_t to) {
    return [=](const Experiment& e, Measurement& m) {
      if (e.as<Chase>().places == 0 && e->footprint_bytes >= from && e->footprint_bytes <= to)
        m.prime_gap_us = 3000;
    };
  };
  EXPECT_NEAR(ok_number(capacity_if(losing(mib, mib))), 8 * mib, 0.01 * mib * 8);
  EXPECT_EQ(capacity_if(losing(4 * mib, gib)).status, Status::disturbed);
  EXPECT_EQ(capacity_if([](const Experiment&, Measurement& m) {
              m.clock_mhz = 420;
              m.prime_gap_us = 400;
            }).status,
            Status::ok);
  EXPECT_THAT(capacity_if([](const Experiment&, Measurement& m) {
                m.clock_before_mhz = 600;
                m.clock_mhz = 1700;
              }).reason,
              HasSubstr("clock changed its rate"));
}

TEST(an_untried_gpu, is_checked_first_and_a_failure_spoils_only_its_own_estimates) {
  AlteredDevice device{open_model({}), [](const Experiment& e, Measurement& m) {
                         if (e->path == Path::array2d && is_chase(e) && e.as<Chase>().spread > 0)
                           throw WrongResult("astray");
                         if (e->path == Path::tex1d) m.timer_cycles = 30;
                       }};
  const Findings findings = characterization(device, {Path::tex1d, Path::array2d});
  const auto status_of = [&](const char* name, Path path) {
    return estimate_of(findings, name, {key::path(path)}).status;
  };
  EXPECT_EQ(status_of("locality.window", Path::array2d), Status::undetermined);
  EXPECT_EQ(status_of("l1.capacity", Path::array2d), Status::ok);
  EXPECT_EQ(status_of("dram.latency", Path::tex1d), Status::undetermined);
  EXPECT_EQ(status_of("l1.capacity", Path::tex1d), Status::ok);
  EXPECT_THAT(
      findings.warnings,
      Contains(::testing::ContainsRegex(
          "self-check failed: whole warps.*astray.*spoils.*locality.window.* on array2d$")));
  EXPECT_THAT(findings.warnings,
              Contains(::testing::ContainsRegex(
                  "self-check failed: the timer.*spoils.*l2.latency.* on tex1d$")));
}

}  // namespace
}  // namespace texprobe::testing
