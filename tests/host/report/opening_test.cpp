// What a report says first.

#include <gmock/gmock.h>

#include <cmath>
#include <fstream>

#include "host/formats/files.hpp"
#include "probes/core/probe.hpp"
#include "program_runs.hpp"

namespace texprobe::cli {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

/// The Markdown that the command `words` writes.
std::string markdown_from(const std::string& words) {
  EXPECT_EQ(texprobe(words + " --force -o r.md").status, 0) << words;
  return formats::read_file("r.md");
}

TEST_F(program, the_report_of_a_probe_opens_with_its_own_question) {
  for (const std::string probe : {"sector", "line", "reuse", "occupancy", "hierarchy"}) {
    texprobe("probe " + probe + " --device replay:builtin:h100 --force --record r.json");
    const std::string text = markdown_from("report r.json");
    EXPECT_EQ(text.find("## "), text.find("## " + find_probe(probe)->study.question)) << probe;
  }
}

TEST_F(program, a_report_keeps_the_recordings_tolerance_and_counts_one_warp_as_one) {
  texprobe("probe spread --warps 1 --tolerance 2 --device model --record r.json");
  EXPECT_THAT(markdown_from("report r.json"),
              AllOf(HasSubstr("costs 2 times as much"), HasSubstr("with 1 warp on")));
  EXPECT_THAT(markdown_from("report r.json --tolerance 3"), HasSubstr("costs 3 times"));
}

TEST_F(program, the_report_of_the_labs_has_their_capacity_and_that_of_the_h100_explains_its_sizes) {
  EXPECT_THAT(markdown_from("report builtin:labs"), HasSubstr("texture cache?\n\n**241 KiB**"));
  EXPECT_THAT(markdown_from("report builtin:h100"),
              AllOf(HasSubstr("A data sheet gives more"), HasSubstr("built in two halves")));
}

TEST_F(program, the_report_of_advice_is_titled_by_its_kernel_or_pattern) {
  EXPECT_THAT(markdown_from("report builtin:raymarch"),
              ::testing::StartsWith("# Speeding up the kernel raymarch on NVIDIA H200\n"));
  texprobe("advise rotate --vary none --device replay:builtin:labs --record r.json");
  EXPECT_THAT(markdown_from("report r.json"),
              HasSubstr("# Speeding up the pattern rotate on NVIDIA H100"));
}

TEST_F(program, advice_mentions_emit_only_if_it_was_not_given) {
  const std::string advise = "advise rotate --vary none --device replay:builtin:labs";
  EXPECT_THAT(texprobe(advise).out, HasSubstr("With --emit"));
  EXPECT_THAT(texprobe(advise + " --emit fast.cuh").out,
              AllOf(HasSubstr("a pass takes"), Not(HasSubstr("--emit"))));
}

TEST_F(program, a_reports_sentences_are_not_headings) {
  EXPECT_THAT(markdown_from("report builtin:labs"),
              HasSubstr("\n\nsurface (manual) is 33% faster than"));
}

TEST_F(program, a_comparison_takes_the_tolerance_of_its_first_recording) {
  const std::string probe = "probe spread --warps 48 --device twin:builtin:h100 --record ";
  texprobe(probe + "a.json --tolerance 2.5");
  texprobe(probe + "b.json");
  const std::string both = "compare a.json b.json --only locality --json -";
  EXPECT_EQ(texprobe(both).out, texprobe(both + " --tolerance 2.5").out);
  EXPECT_NE(texprobe(both).out, texprobe(both + " --tolerance 1.5").out);
}

TEST_F(program, an_answer_is_for_what_was_asked_and_names_its_conditions) {
  const std::string twin = " --device twin:builtin:h100 --force --record r.json";
  EXPECT_THAT(texprobe("probe occupancy --spread 256 --warps 1" + twin).out,
              HasSubstr("at spread 256 is"));
  texprobe("probe spread --warps 4,48 --footprint 6MiB,8MiB" + twin);
  EXPECT_THAT(markdown_from("report r.json"),
              AllOf(HasSubstr("(48 warps, footprint 6 MiB)"),
                    HasSubstr("under 241 KiB beside 8 KiB of shared memory")));
}

TEST_F(program, a_window_that_is_only_bracketed_has_its_chart_of_the_edge) {
  texprobe("probe spread --warps 64 --device replay:builtin:h100 --record r.json");
  EXPECT_THAT(texprobe("report r.json -o -").out,
              AllOf(HasSubstr("narrow: spread 32"), HasSubstr("wide: spread 1024")));
}

TEST_F(program, the_report_of_misaligned_warps_opens_with_their_window_and_repeats_its_tolerance) {
  texprobe("probe spread --offset any --tolerance 2 --device replay:builtin:h100 --record r.json");
  const std::string text = markdown_from("report r.json");
  EXPECT_THAT(text.substr(text.find("## "), 150),
              HasSubstr("window?\n\n**480 texels**\n\nA warp that starts anywhere can spread"));
  const std::vector<std::string> parts = split(texprobe("report r.json -o -").out, "Repeat with");
  ASSERT_GT(parts.size(), 2);
  for (const std::string& part : std::span{parts}.subspan(1))
    EXPECT_THAT(part.substr(0, part.find("</code>")), HasSubstr(" --tolerance 2"));
  EXPECT_THAT(parts[1], HasSubstr("--offset any --tolerance 2</code>"));
}

TEST_F(program, of_several_offsets_the_answer_names_the_worst) {
  EXPECT_THAT(unwrapped(texprobe("probe spread --offset 4,8 --device twin:builtin:h100").out),
              AllOf(HasSubstr("A warp at offset "), HasSubstr("Of 2 offsets, none was found"),
                    Not(HasSubstr("ranges from"))));
}

TEST_F(program, the_hierarchys_answer_climbs_through_the_levels_and_never_calls_l2_the_cache) {
  texprobe("probe hierarchy --device replay:builtin:h100 --record r.json");
  EXPECT_THAT(
      markdown_from("report r.json"),
      AllOf(ContainsRegex("takes [0-9]+ cycles from L1, [0-9]+ cycles from L2, .* from DRAM"),
            Not(ContainsRegex("texture cache\\?[^#]* MiB"))));
}

TEST_F(program, a_curve_opens_with_its_levels_has_one_figure_for_each_and_explains_its_l1) {
  // Caches still serve part of the walk at the start of the last plateau.
  std::ofstream file{"curve.csv"};
  file << "bytes,cycles\n";
  for (int step = 0; step < 76; ++step) {
    const double size_kib = std::exp2(step / 4.0);
    const double outer = size_kib <= 4096 ? 200 : 430 - (20 * std::sqrt(4096 / size_kib));
    file << std::lround(size_kib * 1024) << "," << (size_kib <= 128 ? 30 : outer) << "\n";
  }
  file.close();
  const std::string text = markdown_from("report curve.csv");
  EXPECT_EQ(text.find("## "), text.find("## Which levels does the curve show?"));
  EXPECT_THAT(text, AllOf(HasSubstr("30 cycles from L1 up to 128 KiB"),
                          HasSubstr("cycles from DRAM."), HasSubstr("A data sheet may give more")));
  const auto figure_after = [&](const std::string& start) {
    const std::size_t from = text.find(start) + start.size();
    return text.substr(from, text.find('|', from) - from);
  };
  EXPECT_EQ(figure_after("| plateau.latency | 3 |"), figure_after("| dram.latency |"));
}

TEST_F(program, a_comparison_opens_on_its_largest_difference_and_cannot_tell_by_wide_intervals) {
  EXPECT_THAT(markdown_from("compare builtin:h100 builtin:h200"),
              AllOf(HasSubstr("The largest difference is in bandwidth.read ("),
                    HasSubstr("H100 80GB HBM3, which is the reference")));
  // The copies' times vary so much that the intervals of values far apart still meet.
  EXPECT_THAT(
      markdown_from("compare " TEXPROBE_FIXTURES "/0.3.0/h100.json builtin:h100 --only link"),
      AllOf(HasSubstr("Cannot tell, since the intervals are too wide"),
            Not(HasSubstr("**Not within these limits**"))));
}

TEST_F(program, the_commands_in_a_twins_report_name_the_twin) {
  texprobe("probe latency --path ldg --device twin:builtin:h100 --record r.json");
  EXPECT_THAT(texprobe("report r.json -o -").out, HasSubstr("l1 --device twin:builtin:h100"));
}

TEST_F(program, the_report_of_a_curve_names_its_file) {
  std::filesystem::copy(TEXPROBE_FIXTURES "/three-levels.csv", "mine.csv");
  EXPECT_THAT(markdown_from("report mine.csv"), HasSubstr("from mine.csv"));
  EXPECT_THAT(texprobe("report mine.csv --first-level l2 -o -").out,
              HasSubstr("texprobe analyze mine.csv --first-level l2"));
}

TEST_F(program, a_comparison_says_what_it_compared_and_sums_it_up_under_the_gpus_names) {
  const std::string both = "compare builtin:h100 builtin:h200";
  EXPECT_THAT(markdown_from(both + " --only l1.sector --margin 5"),
              AllOf(HasSubstr("**Not within these limits**"), HasSubstr("start with l1.sector"),
                    HasSubstr("more than 5% apart")));
  const std::string page = texprobe(both + " -o -").out;
  EXPECT_THAT(
      page, AllOf(HasSubstr("more than 2% apart, or 512 B"), HasSubstr("H200 against NVIDIA H100"),
                  HasSubstr("The list has the first 200 of")));
  EXPECT_THAT(page.substr(page.find("By topic</h2>"), 4000),
              ContainsRegex(R"(bandwidth.read \([0-9]+ of [0-9]+, by [-+][0-9]+%)"));
}

TEST_F(program, a_comparison_does_not_list_undetermined_pairs_as_alike) {
  texprobe("probe replacement --all --device model:ways=1 --record r.json");
  const std::string text = markdown_from("compare r.json r.json");
  const std::size_t undecided = text.find("Not compared");
  EXPECT_THAT(text.substr(0, undecided), Not(HasSubstr("| undetermined")));
  EXPECT_THAT(text.substr(undecided), HasSubstr("| undetermined"));
}

}  // namespace
}  // namespace texprobe::cli
