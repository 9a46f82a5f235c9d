#include "host/report/document/document.hpp"

#include <gmock/gmock.h>

#include <map>
#include <set>

#include "host/report/document/mustache.hpp"
#include "model_runs.hpp"
#include "probes/core/probe.hpp"
#include "texprobe/analysis.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::report {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using testing::record;

Document document_of(const Recording& recording) { return describe(results_of(recording)); }

TEST(mustache, repeats_sections_and_drops_the_lines_of_their_tags) {
  const Mustache mustache{[](std::string_view text) { return "<" + std::string{text} + ">"; },
                          [](std::string_view /*name*/) { return "{{&top}}!\n"; }};
  EXPECT_EQ(
      mustache.render(
          "{{#list}}\n{{.}} {{top}}\n{{/list}}\n{{^none}}-{{/none}}{{#none}}+{{/none}}\n{{>p}}\n",
          {{"top", "{{t}}"}, {"list", {"a", "b"}}, {"none", ""}}),
      "<a> <{{t}}>\n<b> <{{t}}>\n-\n{{t}}!\n");
}

TEST(document, of_any_single_probe_has_no_empty_section) {
  for (const Probe& each : texprobe::testing::listed_probes()) {
    const trace::Texels texels{{{0, 0, 0}, {99, 0, 0}}, {100, 1, 1}};
    const Document document =
        document_of(each.name == "trace" ? record("", texels) : record("", each.name));
    EXPECT_GT(document.sections.size(), 2) << each.name;  // Method and provenance.
    for (const Section& s : document.sections)
      EXPECT_GT(s.paragraphs.size() + s.charts.size() + s.sheets.size() + s.listings.size(), 0);
    EXPECT_EQ(std::ranges::count(document.sections, "store", &Section::id),
              each.name == "store" ? 1 : 0);
  }
}

TEST(document, answers_in_sentences_from_the_findings) {
  EXPECT_THAT(markdown_of(document_of(record("capacity=32KiB,hit=50,miss=200,noise=0", "size"))),
              AllOf(HasSubstr("That is 32 KiB (32 to 32.2 KiB)"),
                    HasSubstr("A miss takes 4.0 times as long as a hit")));
}

TEST(document, gives_the_reason_and_no_advice_where_nothing_is_determined) {
  EXPECT_THAT(
      markdown_of(document_of(record("hit=300", "size"))),
      AllOf(HasSubstr("The size of L1 is undetermined, because "), Not(HasSubstr("programmer"))));
}

TEST(document, says_that_a_measured_miss_is_that_of_one_sm) {
  const auto says_so = HasSubstr("are those of one SM");
  EXPECT_THAT(markdown_of(document_of(formats::load_recording("builtin:h100"))), says_so);
  EXPECT_THAT(markdown_of(document_of(record("", "latency"))), Not(says_so));
}

TEST(document, lists_every_estimate_of_a_characterization) {
  const Recording recording = formats::load_recording("builtin:h100");
  const Findings findings = analyze(recording);
  std::size_t rows = 0;
  for (Section section : document_of(recording).sections) {
    append(section.listings, section.sheets);
    for (const Sheet& sheet : section.listings)
      rows += sheet.table.front().front() == "estimate" ? sheet.table.size() - 1 : 0;
  }
  EXPECT_EQ(rows, findings.estimates.size());
}

Chart chart_of(const Recording& recording, std::string_view name) {
  for (const Section& section : document_of(recording).sections)
    for (const Chart& chart : section.charts)
      if (chart.name == name) return chart;
  return {};
}

TEST(document, of_a_characterization_has_each_warp_at_a_narrow_and_a_wide_spread) {
  Axes axes = testing::on({Path::array2d});
  axes.characterizing = true;
  const Chart chart = chart_of(record("", "spread", axes), "edge");
  ASSERT_FALSE(chart.panels.empty());
  EXPECT_EQ(chart.note, "");
  for (const Panel& panel : chart.panels) {
    std::map<Value, std::set<Value>> rows_by_spread;
    for (const auto& row : panel.data) rows_by_spread[row.back()].insert(row.front());
    ASSERT_EQ(rows_by_spread.size(), 2) << panel.label;
    EXPECT_GE(number_in(rows_by_spread.rbegin()->first),
              4 * number_in(rows_by_spread.begin()->first));
    // One more row has the sum of the warps.
    const double warps = number_in(label(panel.drawn, key::warps.name));
    for (const auto& [spread, rows] : rows_by_spread)
      EXPECT_EQ(rows.size(), warps == 1 ? 1 : warps + 1) << panel.label;
  }
}

TEST(document, never_gives_the_sum_of_the_warps_as_one_of_them) {
  Recording recording = record("", "spread");
  for (texprobe::Run& run : recording.runs)
    if (run.chase().spread > 0) run.measurement.histograms = {pooled(run.measurement)};
  const Panel panel = chart_of(recording, "edge").panels.at(0);
  for (const auto& row : panel.data) EXPECT_EQ(row.front(), Value{"all"});
  EXPECT_EQ(std::ranges::count(panel.marks, Value{"only the sum"},
                               [](const auto& row) { return row.back(); }),
            2);
}

TEST(document, keeps_a_recordings_text_as_text) {
  Recording recording = record("", "size");
  recording.note = recording.source.device = "</script><b>&\x1b\n# [a](http://b) | `c` _d_ e_f; rm";
  const Document document = document_of(recording);
  EXPECT_THAT(html_of(document),
              AllOf(HasSubstr("&lt;/script&gt;&lt;b&gt;&amp;??#"), Not(HasSubstr("<b>&")),
                    HasSubstr("--device DEVICE</code>")));
  EXPECT_THAT(
      markdown_of(document),
      HasSubstr(R"(| Note | \</script\>\<b\>\&??\# \[a\](http\://b) \| \`c\` \_d\_ e_f; rm |)"));
}

}  // namespace
}  // namespace texprobe::report
