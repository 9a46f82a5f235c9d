// What `advise` makes of the experiments that show why a kernel takes its time.

#include "host/report/document/document.hpp"
#include "real_kernels.hpp"

namespace texprobe::cli {
namespace {

/// A kernel of 100 us, which lengthens each rival by `excess_us`, and has one fetch.
struct KnownNeeds {
  std::map<Rival, double> excess_us;
  double cycles = 8;
  /// With this many in each SM, at 1 MHz, the least that they take is 90 us.
  double fetches = 90.0 / 8;
  double blocks = 8;
  double grid = 1e6;
  /// If it is not 1, the rivals ran beside this share of the blocks, which took `part_us`.
  double part = 1;
  double part_us = 100;

  double operator()(const Inquiry& e, Measurement& m) const { return answer(e, m, e.untouched); }

  double answer(const advise::limits::Question& e, Measurement& m, bool conflicts) const {
    if (e.fetch == 0) {
      m.readings = {{"alone_us", 400},
                    {"resident_blocks", blocks},
                    {"rival_blocks", blocks},
                    {"grid_blocks", grid}};
      if (part < 1) m.readings.insert({{"part_share", part}, {"part_us", part_us}});
      return 400 + (excess_us.contains(e.against) ? excess_us.at(e.against) : 10);
    }
    m.readings = {{"sites", 1},
                  {"source_line", 23},
                  {"argument", 0},
                  {"fetches_each_sm", fetches},
                  {"mean_cycles", conflicts ? cycles : 11},
                  {"least_cycles", 8}};
    m.costs.assign(9, static_cast<std::uint32_t>(100 * cycles));
    for (std::uint32_t lane = 0; lane < warp_lanes; ++lane)
      append(m.lane_texels, {1, 1 + (lane / 8), 1 + (lane % 8)});
    return 1;
  }
};

TEST(the_chart_of_a_fetch, puts_a_flat_index_back_into_rows_and_slices) {
  // With rows of 100 texels and slices of 10 rows, these are (1, 0, 0), (0, 1, 0), (2, 1, 0) and
  // (1, 0, 1), counted from the first.
  Measurement m;
  for (const std::uint32_t index : {0U, 99U, 101U, 1000U}) append(m.lane_texels, {1 + index, 1, 1});
  m.costs = {800, 800};
  advise::limits::Explanation one;
  one.flat_sides = {100, 10};
  one.fetches.emplace_back().measurement = &m;
  const Recording recording;
  const Chart chart = advise::limits::fetch_chart({recording, {}, {}, {}}, {one});
  EXPECT_EQ(joined(chart.panels.at(0).data,
                   [](const auto& row) {
                     return value_text(row[1]) + value_text(row[2]) + value_text(row[3]);
                   }),
            "100, 010, 210, 101");
}

class compiling_an_inquiry : public compiling_a_kernel {
 protected:
  std::string limit_with(const KnownNeeds& needs) {
    recording = {};
    inquired = needs;
    const Findings findings =
        searched([](auto&, auto&) { return 100; }, {{{"path", {"surface"}}, {"block", {"16x16"}}}});
    const Estimate& limit = *pick(findings, "advise.limit").at(0);
    return limit.status == Status::ok ? value_text(limit.value) : limit.reason;
  }
};

TEST_F(compiling_an_inquiry, names_the_resource_that_the_kernel_takes_from_its_rival) {
  using enum Rival;
  EXPECT_EQ(limit_with({{{integers, 93}, {fetches, 40}}}), "issue");
  EXPECT_EQ(limit_with({{{fetches, 92}}}), "texture");
  EXPECT_EQ(limit_with({{{fetches, 92}}, 19, 5}), "l1");
  EXPECT_EQ(limit_with({{{loads, 94}, {fetches, 80}}, 8, 1}), "l1");
  EXPECT_EQ(limit_with({{{sectors, 90}, {dram, 110}}}), "l2");
  // The rival that reads single sectors also waits for the kernel's loads that hit L1.
  EXPECT_EQ(limit_with({{{sectors, 100}, {loads, 78}}, 8, 1}), "l1");
  EXPECT_THAT(limit_with({{{issue, 81}, {loads, 72}}, 8, 1}),
              HasSubstr("issue and l1 for about as long"));
  EXPECT_THAT(limit_with({{{sectors, 123}, {lines, 83}, {issue, 80}, {loads, 72}}, 8, 1}),
              HasSubstr("l2 and issue for about as long"));
  // Data that fit into L2 need no DRAM, whatever its rival has pushed out.
  EXPECT_THAT(limit_with({{{dram, 88}}}), HasSubstr("no resource is surely busy"));
  edit("launch.json", "[48, 80, 4]", "[4800, 8000, 4]");
  // DRAM's rival overstates, so the share that would name another resource does not name DRAM.
  EXPECT_THAT(limit_with({{{dram, 78}}}), HasSubstr("the likeliest is dram, at up to 78%"));
  // DRAM's rival also waits for what the kernel needs of L2.
  EXPECT_EQ(limit_with({{{dram, 87}, {sectors, 100}, {loads, 78}}, 8, 1}), "l1");
  // Fetches that miss hold the rival's up too, but there are too few to keep the unit busy.
  EXPECT_EQ(limit_with({{{dram, 88}, {fetches, 99}}, 8, 2}), "dram");
  EXPECT_EQ(limit_with({{{sleep, 96}, {dram, 118}, {lines, 98}}}), "latency");
  EXPECT_EQ(limit_with({{{sleep, 58}, {lines, 100}}, 8, 1, 8, 0.4}), "latency");
  EXPECT_THAT(limit_with({{{issue, 50}, {fetches, 60}}}), HasSubstr("no resource is surely busy"));
}

TEST_F(compiling_an_inquiry, lets_a_part_of_a_long_pass_stand_for_it_only_if_the_blocks_are_alike) {
  KnownNeeds needs{.excess_us = {{Rival::issue, 46}}, .part = 0.5, .part_us = 50};
  EXPECT_EQ(limit_with(needs), "issue");
  needs.part = 0.25;
  EXPECT_THAT(limit_with(needs), HasSubstr("does not take its share of the time"));
}

TEST_F(compiling_an_inquiry, explains_a_patterns_winner_and_the_best_of_the_other_kind) {
  using advise::Variant;
  std::ofstream{"mine.cu"} << "template <class I> __device__ float pattern(uint3 t, I i) {\n"
                              "  return i.point(t.x, t.y); }\n";
  const Request request{{{{"source", {"mine.cu"}},
                          {"size", {"64x64"}},
                          {"grid", {"64x64"}},
                          {"format", {"f32"}},
                          {"path", {"global,array2d"}},
                          {"block", {"32x8"}},
                          {"vary", {"none"}}}},
                        "advise"};
  texprobe::testing::AlteredDevice device{
      open_model({}), [](const Experiment& e, Measurement& m) {
        m = {};
        m.operations = m.passes = m.clock_mhz = 1;
        double us = e->path == Path::global ? 200 : 100;
        if (e.is<Variant>()) m.readings = {{"error", 0}, {"smooth_error", 0}};
        if (e.is<advise::limits::Inquiry<Variant>>()) {
          const KnownNeeds needs =
              e->path == Path::global
                  ? KnownNeeds{{{Rival::integers, 190}}}
                  : KnownNeeds{{{Rival::fetches, 91}, {Rival::issue, 25}}, 19, 5};
          us = needs.answer(e.as<advise::limits::Inquiry<Variant>>(), m, true);
        }
        m.launch_ns.assign(3, static_cast<std::uint32_t>(1000 * us));
      }};
  run_campaign(device, recording, find_probe("advise")->plan_for(request, formats::users_files()));
  const Findings findings =
      analyze(formats::recording_from_json(formats::recording_to_json(recording)));
  EXPECT_THAT(recording.limitations, ::testing::IsEmpty());
  EXPECT_THAT(find_probe("advise")->view.answer(findings),
              ::testing::AllOf(
                  HasSubstr("The best plain load is limited by issuing instructions, at 95%"),
                  HasSubstr("The winner is limited by L1's banks, at 91% of the full rate. The "
                            "fetch at line 23 takes 19 cycles"),
                  HasSubstr("take about 25 us ("), HasSubstr("a further factor of about 4")));
}

TEST_F(compiling_an_inquiry, names_no_limit_where_a_rival_cannot_run_beside_the_kernel) {
  edit("tint.cu", "  palette.out[", "  __syncthreads();\n  palette.out[");
  EXPECT_THAT(limit_with({{{Rival::sleep, 100}, {Rival::issue, 100}}, 8, 1, 1}),
              HasSubstr("too few of its blocks"));
}

TEST_F(compiling_an_inquiry, says_which_fetch_conflicts_and_what_the_winner_makes_of_it) {
  inquired = KnownNeeds{{{Rival::fetches, 91}, {Rival::issue, 20}}, 19, 5};
  const Findings findings = searched([](const KernelVariant& e, auto&) {
    return e.reading.empty() && e.order == advise::ThreadOrder::morton ? 60 : 100;
  });
  const std::string answer = advise::launches::answer_in(findings);
  EXPECT_THAT(
      answer,
      HasSubstr(
          "Your kernel is limited by L1's banks, at 91% of the full rate. The fetch from "
          "argument 0 at line 23 takes 19 cycles a warp, where 8 is the least, because four "
          "neighbouring lanes read across about 1x1x4 texels. The winner brings that to 11."));
  EXPECT_THAT(answer, ::testing::AllOf(HasSubstr("take about 20 us ("),
                                       HasSubstr("a further factor of about 3")));
  EXPECT_THAT(report::html_of(report::describe(results_of(recording))),
              ::testing::AllOf(HasSubstr("needs of each resource"),
                               HasSubstr("lanes on the texels"), HasSubstr("time and error")));
}

}  // namespace
}  // namespace texprobe::cli
