// That each answer and each refusal tells a programmer something that can be acted on.

#include <gmock/gmock.h>

#include "probes/core/probe.hpp"
#include "program_runs.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::cli {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

std::string refusal_of(const std::string& line) {
  const Outcome outcome = texprobe(line);
  EXPECT_EQ(outcome.status, 2) << line;
  return unwrapped(outcome.log);
}

/// Findings in which `name` has each of `values` under its conditions, within 1%.
Findings findings_with(const char* name, const std::vector<std::pair<Labels, double>>& values) {
  Findings findings;
  for (const auto& [given, value] : values) {
    Estimate blank;
    blank.name = name;
    blank.unit = name == std::string_view{"l1.evicted"} ? "share" : "cycles";
    blank.given = given;
    findings.estimates.push_back(found(blank, value, {0.99 * value, 1.01 * value}));
  }
  return findings;
}

TEST_F(program, a_characterization_ends_with_one_screen_and_keeps_its_tables_for_all) {
  const std::string summary = texprobe("analyze builtin:h100").out;
  EXPECT_LE(std::ranges::count(summary, '\n'), 24);
  EXPECT_THAT(unwrapped(summary),
              AllOf(HasSubstr("holds 240.9 KiB"), HasSubstr("A hit takes 90 cycles"),
                    HasSubstr("They are close if"), HasSubstr("What to do")));
  EXPECT_THAT(unwrapped(texprobe("analyze builtin:h100 --all").out),
              AllOf(HasSubstr("Read bandwidth of the whole GPU"), HasSubstr("Each probe's answer"),
                    Not(HasSubstr("ranges from"))));
  // This recording has no rule for warps.
  EXPECT_THAT(unwrapped(texprobe("analyze " TEXPROBE_FIXTURES "/0.3.0/h100.json").out),
              HasSubstr("A warp can spread over"));
}

TEST(the_answer, of_sharing_tells_one_cache_from_two) {
  const auto answer = [](double there, double back) {
    const auto pair = [](const char* path, const char* rival) {
      return Labels{{"path", path}, {"texel_bytes", 4.0}, {"rival", rival}};
    };
    return find_probe("sharing")->view.answer(
        findings_with("l1.evicted", {{pair("global", "global"), 1},
                                     {pair("global", "tex1d"), there},
                                     {pair("tex1d", "global"), back}}));
  };
  EXPECT_THAT(answer(1, 1), HasSubstr("global and tex1d share one L1"));
  EXPECT_THAT(answer(0.01, 0.01), HasSubstr("leave each other's lines alone"));
  EXPECT_THAT(answer(0.5, 0.01), HasSubstr("Reads through tex1d evict 50% of the lines of global"));
}

TEST(the_answer, of_occupancy_names_the_fewest_warps_that_come_near_the_least_cost) {
  const auto answer = [](double with_32) {
    std::vector<std::pair<Labels, double>> costs;
    for (const auto& [warps, cost] : {std::pair{1.0, 300.0}, {8, 40}, {16, 21}, {32, with_32}})
      costs.push_back({{{"path", "tex1d"},
                        {"texel_bytes", 4.0},
                        {"level", "l2"},
                        {"warps", warps},
                        {"spread", 32.0}},
                       cost});
    return find_probe("occupancy")->view.answer(findings_with("fetch.cost", costs));
  };
  EXPECT_THAT(answer(20), HasSubstr("With 16 warps the latency is hidden"));
  EXPECT_THAT(answer(11), HasSubstr("More warps help all the way up to 32"));
}

TEST(the_answer, of_broadcast_names_every_path_that_ties_with_the_cheapest) {
  std::vector<std::pair<Labels, double>> costs;
  for (const auto& [path, cost] :
       {std::pair{"global", 2.0}, {"shared", 2.01}, {"tex1d", 4}, {"constant", 64}})
    costs.push_back(
        {{{"path", path}, {"texel_bytes", 4.0}, {"spread", 32.0}, {"stride", 1.0}}, cost});
  EXPECT_THAT(find_probe("broadcast")->view.answer(findings_with("table.cost", costs)),
              HasSubstr("through global or shared, and 32 times as long through constant"));
}

TEST_F(program, the_answers_spell_out_what_an_options_value_stands_for) {
  EXPECT_THAT(unwrapped(texprobe("analyze " TEXPROBE_FIXTURES "/0.3.0/h100.json --all").out),
              AllOf(HasSubstr("as slow if each thread writes 100 consecutive texels"),
                    HasSubstr("among the kernel's parameters"), HasSubstr("behind a pointer"),
                    HasSubstr("tex1Dfetch is"), Not(HasSubstr("--binding"))));
}

TEST_F(program, the_answer_of_spread_has_each_axis_that_was_measured) {
  const auto answer = [](const std::string& more) {
    return unwrapped(texprobe("probe spread --device replay:" TEXPROBE_FIXTURES
                              "/0.3.0/h100.json --path " +
                              more)
                         .out);
  };
  EXPECT_THAT(answer("pitch2d"), HasSubstr("128 texels along x and 18 along y before a fetch"));
  EXPECT_THAT(answer("pitch2d --axis y"), HasSubstr("over 18 texels along y before a fetch"));
  EXPECT_THAT(answer("array3d"),
              ::testing::ContainsRegex("along x, [0-9]+ along y and [0-9]+ along z before"));
}

TEST_F(program, the_columns_of_a_table_keep_their_order_however_many_values_each_has) {
  for (const std::string more : {"", ",capacity=16KiB", ",line=256 --path array2d"})
    EXPECT_THAT(unwrapped(texprobe("probe line --raw --device model:noise=0" + more).out),
                HasSubstr("places partner, texels cycles"));
}

TEST_F(program, an_option_that_would_do_nothing_is_refused) {
  EXPECT_THAT(refusal_of("probe size --device model:policy=lru,age=3"), HasSubstr("policy=aged"));
  EXPECT_THAT(refusal_of("probe spread --path shared --tolerance 2 --device model"),
              HasSubstr("--tolerance does not apply to --path shared"));
  EXPECT_THAT(refusal_of("analyze " TEXPROBE_FIXTURES "/three-levels.csv --tolerance 2"),
              HasSubstr("--tolerance is for a recording"));
  std::ofstream{"class.csv"} << "id\ns1\ns2\n";
  std::filesystem::create_directory("sheets");
  std::ofstream{"sheets/s1.csv"} << "question,answer\nlab,1\n";
  EXPECT_THAT(refusal_of("lab grade sheets --roster class.csv --lab 1 --secret-file secret.txt"),
              HasSubstr("--secret-file is for mystery caches"));
  EXPECT_THAT(texprobe("advise --help").out, Not(HasSubstr("--tolerance")));
  EXPECT_THAT(texprobe("probe l2 --help").out, Not(HasSubstr("constant")));
}

TEST_F(program, a_refusal_names_only_a_way_out_that_works) {
  EXPECT_THAT(refusal_of("advise rotate --size 12000x9000 --device model"),
              HasSubstr("it fits with --angles 26"));
  EXPECT_THAT(refusal_of("probe size --footprint 100KiB --device replay:builtin:h100"),
              HasSubstr("--device twin:builtin:h100"));
  EXPECT_THAT(refusal_of("probe bandwidth --texel-bytes 2 --device replay:builtin:h100"),
              Not(HasSubstr("twin")));
  EXPECT_THAT(refusal_of("probe l2 --device replay:builtin:labs"), Not(HasSubstr("twin")));
}

}  // namespace
}  // namespace texprobe::cli
