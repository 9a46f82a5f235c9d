// What is found inside L1, and the twin that is built from it.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "host/devices/twin/twin_device.hpp"
#include "host/formats/files.hpp"
#include "model_runs.hpp"
#include "model_trials.hpp"
#include "probes/core/experiment/checks.hpp"
#include "probes/core/experiment/listing.hpp"
#include "probes/replacement/replacement.hpp"
#include "probes/spread/spread.hpp"
#include "program_runs.hpp"
#include "texprobe/analysis.hpp"
#include "texprobe/detail/value_text.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::cli {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using namespace texprobe::testing;

TEST(a_list, gives_back_its_places_and_its_marks_and_refuses_what_is_neither) {
  const std::vector<std::uint32_t> places{7, 20, 21, 22, 23, 64, 128, 192, 256, 3, 3};
  Chase e;
  e.listed = list_text(places);
  EXPECT_EQ(e.listed, "7,20:23,64:256:64,3,3");
  e.image = {257, 1, 1};
  e.timed_fetches = 11;
  EXPECT_EQ(fetches_of(e), places);
  e.timed_fetches = 41;
  e.slow_cycles = 100;
  std::vector<std::uint32_t> cycles(41, 90);
  cycles[1] = cycles[40] = 300;
  Measurement m;
  keep_times(e, cycles, m);
  EXPECT_EQ(m.slow, "4(9)8");
  EXPECT_TRUE(slow_fetches(e, m)[40]);
  m.slow = "4(8)8";
  EXPECT_NE(refusal([&] { slow_fetches(e, m); }), "");
  for (const char* text : {"257", "5:4", "1:9:0", "1:2:3:4", "1,,2", "1:", "-1", "a"}) {
    e.listed = text;
    EXPECT_NE(refusal([&] { listed_count(e); }), "") << text;
  }
}

TEST(a_policy, that_ages_keeps_lines_that_have_hit_and_a_tree_spares_the_other_half) {
  const auto hits = [](Policy policy, std::initializer_list<std::uint32_t> lines) {
    TagStore tags{1, 4, policy, 1, 2};
    std::string marks;
    for (const std::uint32_t line : lines) marks += tags.access(line, 0) ? 'h' : '.';
    return marks;
  };
  EXPECT_EQ(hits(Policy::aged, {1, 1, 2, 3, 4, 5, 1}), ".h....h");
  EXPECT_EQ(hits(Policy::lru, {1, 1, 2, 3, 4, 5, 1}), ".h.....");
  EXPECT_EQ(hits(Policy::plru, {1, 2, 3, 4, 1, 5, 2, 3}), "....h.h.");
}

TEST(hashed_caches, are_recovered_exactly) {
  const Score score = run_trials(60, 5, Range::hashed);
  EXPECT_THAT(score.faults, ::testing::IsEmpty());
  for (const char* name : {"l1.sets", "l1.ways", "l1.set_hash"})
    EXPECT_GE(score.by_name.at(name).ok, 57) << name;
  EXPECT_GT(score.by_name.at("l1.reclaim").ok, 5);
}

TEST(sets, that_are_no_sum_of_bits_are_called_so) {
  const Findings findings = analyze(record("", "sets", on({Path::tex1d, Path::array2d})));
  EXPECT_EQ(ok_number(estimate_of(findings, "l1.sets")), 96);
  EXPECT_THAT(estimate_of(findings, "l1.set_hash").reason, HasSubstr("modulo 96"));
  EXPECT_EQ(ok_number(estimate_of(findings, "l1.ways", {key::path(Path::array2d)})), 4);
  EXPECT_THAT(estimate_of(findings, "l1.sets", {key::path(Path::array2d)}).reason,
              HasSubstr("physical pages"));
}

TEST(hopper, has_one_design_on_all_paths_and_both_cards) {
  const Findings h100 = analyze(formats::load_recording("builtin:h100"));
  const Findings h200 = analyze(formats::load_recording("builtin:h200"));
  for (const Path path : all_of<Path>()) {
    SCOPED_TRACE(name_of(path));
    const auto on_both = [&](const char* name) {
      const Estimate first = estimate_of(h100, name, {key::path(path)});
      EXPECT_EQ(first.value, estimate_of(h200, name, {key::path(path)}).value) << name;
      return first;
    };
    EXPECT_EQ(ok_number(on_both("l1.sets")), 512);
    EXPECT_EQ(ok_number(on_both("l1.ways")), 4);
    EXPECT_EQ(on_both("l1.set_hash").status, Status::ok);
    EXPECT_LE(number_in(label(on_both("l1.policy").details, "aged 2/4")), 0.001);
    EXPECT_EQ(on_both("l1.banks").details,
              estimate_of(h200, "l1.banks", {key::path(path)}).details);
    EXPECT_EQ(label(on_both("l1.reclaim").details, "burst"), Value{5.0});
  }
}

TEST(hopper, has_one_rule_for_a_warp_on_both_cards) {
  const Findings h100 = analyze(formats::load_recording("builtin:h100"));
  const Findings h200 = analyze(formats::load_recording("builtin:h200"));
  for (const Quantity& part :
       std::initializer_list<Quantity>{warp::warp_group, warp::warp_banks, warp::warp_bank_hash}) {
    for (const Estimate* const e : pick(h100, part)) {
      const Estimate other = estimate_of(h200, part, e->given);
      EXPECT_EQ(std::tie(e->value, e->details), std::tie(other.value, other.details))
          << conditions_text(e->given);
    }
  }
  for (const Path path : all_of<Path>())
    EXPECT_EQ(estimate_of(h100, warp::warp_group, {key::path(path)}).status, Status::ok)
        << name_of(path);
}

TEST_F(program, the_twin_has_the_costs_that_an_independent_program_measured_on_an_h100) {
  // The warps read a row, every fourth texel of one, and a column.
  std::ofstream file{"warps.csv"};
  for (const auto& [across, down] : {std::pair{1, 0}, {4, 0}, {0, 1}})
    for (int lane = 0; lane < 32; ++lane) file << across * lane << "," << down * lane << "\n";
  file.close();
  const std::map<std::string, std::vector<double>> measured{{"global", {1.3, 4, 32}},
                                                            {"tex1d", {4, 8, 32}},
                                                            {"pitch2d", {8, 16, 8}},
                                                            {"array2d", {8, 16, 8}},
                                                            {"array2d --call lod0", {4, 32, 4}}};
  for (const auto& [way, cycles] : measured) {
    texprobe(
        "probe warp --trace warps.csv --size 2432x32 --device twin:builtin:h100 --force --record "
        "r.json --path " +
        way);
    const Findings findings = analyze(formats::load_recording("r.json"));
    for (std::uint32_t i = 0; i < cycles.size(); ++i)
      EXPECT_NEAR(ok_number(estimate_of(findings, "warp.cost", {warp::warp_key(i)})), cycles[i],
                  0.1)
          << way << ", warp " << i;
  }
}

TEST(the_twin, has_the_windows_and_the_ramp_that_were_measured) {
  const Recording recording = formats::load_recording("builtin:h100");
  const Results measured = results_of(recording);
  const auto twin = open_twin(recording);
  const Findings simulated = analyze(record(*twin, "spread",
                                            on(all_of<Path>())
                                                .with(setting::level, {Level::l1, Level::l2})
                                                .with(setting::warps, {32, 64})));
  EXPECT_EQ(simulated.source.kind, SourceKind::simulated);
  int windows = 0;
  for (const Estimate& e : simulated.estimates) {
    if (!matches(e, spread::locality_window)) continue;
    const Estimate own = estimate_of(measured.findings, e.name, e.given);
    if (own.status != Status::ok) continue;
    ++windows;
    const bool from_the_rule_alone = key::level.of(e) == Level::l1 && key::warps.of(e) == 32;
    EXPECT_NEAR(std::log(number_in(e.value) / ok_number(own)), 0,
                std::log(from_the_rule_alone ? 1.1 : 1.501))
        << name_of(key::path.of(e)) << " " << name_of(key::axis.of(e)) << " " << key::warps.of(e);
  }
  EXPECT_GT(windows, 50);
  double error = 0;
  double predictions = 0;
  for (const Estimate* const e : pick_ok(measured.findings, sets::l1_sets)) {
    const Subject subject{key::path.of(*e), key::texel_bytes.of(*e)};
    for (const auto& [run, share] : replacement::predicted_ramp(*measured.indexed, subject)) {
      error += std::abs(share - measured.points[run].miss_share.value());
      ++predictions;
    }
  }
  EXPECT_LT(error / predictions, 0.02);
}

TEST_F(program, a_recording_without_a_capacity_has_no_twin) {
  const auto outcome =
      texprobe("probe size --device twin:" TEXPROBE_FIXTURES "/h200-laplacian.json");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(unwrapped(outcome.log), ::testing::HasSubstr("found L1's capacity"));
}

TEST_F(program, a_twin_names_what_it_assumes_and_a_replay_offers_it) {
  const std::string old = TEXPROBE_FIXTURES "/0.2.0/recording.json";
  EXPECT_THAT(unwrapped(texprobe("probe size --device twin:" + old).out),
              AllOf(::testing::StartsWith("SIMULATED by twin of"), HasSubstr("the twin assumes")));
  EXPECT_THAT(texprobe("probe size --device twin:builtin:h100").out,
              ::testing::Not(HasSubstr("assumes")));
  const std::string log = texprobe("probe spread --warps 3 --device replay:builtin:h100").log;
  EXPECT_THAT(log, ::testing::EndsWith(
                       "but not 3\ntexprobe: to simulate it, use --device twin:builtin:h100\n"));
  EXPECT_EQ(std::ranges::count(log, '\n'), 3);
}

TEST_F(program, a_twin_that_lacks_the_sets_gives_no_figure_that_rests_on_them) {
  write_columns();
  ASSERT_EQ(texprobe("probe size --device model --record size.json").status, 0);
  for (const auto& [probe, name] :
       std::map<std::string, std::string>{{"sets", "l1.sets"},
                                          {"replacement", "l1.policy"},
                                          {"trace --trace columns.csv", "l1.miss_share"}}) {
    texprobe(
        fmt::format("probe {} --path tex1d --device twin:size.json --record {}.json", probe, name));
    const Findings findings = analyze(formats::load_recording(name + ".json"));
    const Estimate e = estimate_of(findings, name);
    EXPECT_EQ(e.status, Status::undetermined) << probe;
    EXPECT_THAT(e.reason, HasSubstr("lacks this path's sets"));
  }
}

TEST_F(program, a_trace_gives_each_fetch_and_a_padding_that_cures_its_conflicts) {
  write_columns();
  const std::string command =
      "probe trace --trace columns.csv --size 1024x256 --path global --device model:capacity=64KiB";
  EXPECT_THAT(unwrapped(texprobe(command + " --csv fetches.csv --record r.json").out),
              AllOf(HasSubstr("100% miss L1"), HasSubstr("32 texels of padding after every 1024")));
  const Findings findings = analyze(formats::load_recording("r.json"));
  EXPECT_EQ(ok_number(estimate_of(findings, "l1.conflict_share")), 0.875);
  EXPECT_EQ(ok_number(estimate_of(findings, "l1.padded_miss_share")), 0.125);
  EXPECT_EQ(std::ranges::count(formats::read_file("fetches.csv"), '\n'), 1 + (2 * 1600));
  EXPECT_THAT(texprobe(command + " --raw").out, ::testing::ContainsRegex("1599 +203783 "));
  EXPECT_THAT(unwrapped(texprobe("advise --trace columns.csv --size 1024x256 --path global "
                                 "--device model:capacity=64KiB")
                            .out),
              HasSubstr("set conflicts"));
  EXPECT_THAT(texprobe("probe trace --device model").log, HasSubstr("--trace FILE is missing"));
}

TEST_F(program, an_export_has_the_lines_that_the_tuner_reads) {
  EXPECT_THAT(
      texprobe("export accel-sim builtin:h100").out,
      AllOf(HasSubstr("\nDevice Name = NVIDIA H100 80GB HBM3\n"),
            HasSubstr("\n-gpgpu_l1_latency 30\n"),
            HasSubstr("\n-gpgpu_cache:dl1 S:32:128:62,L:T:m:L:X,"), HasSubstr("cannot express")));
  EXPECT_EQ(texprobe("export accel-sim " TEXPROBE_FIXTURES "/three-levels.csv").status, 2);
}

}  // namespace
}  // namespace texprobe::cli
