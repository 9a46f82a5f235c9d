// The command under each chart must give that chart's rows again.

#include <gmock/gmock.h>

#include "host/devices/replay/replay_device.hpp"
#include "host/formats/files.hpp"
#include "host/report/document/document.hpp"
#include "probes/core/estimate/runs.hpp"
#include "program_runs.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::cli {
namespace {

using Panels = std::vector<std::pair<std::string, Panel>>;

/// Each panel of the report, with its chart's name.
Panels panels_of(const Recording& recording) {
  Panels panels;
  for (const report::Section& section : report::describe(results_of(recording)).sections)
    for (const Chart& chart : section.charts)
      for (const Panel& panel : chart.panels) panels.emplace_back(chart.name, panel);
  return panels;
}

/// Replays the commands of `file`'s report. Of the panels of one chart, it takes one in `every`.
void expect_commands_to_repeat(const std::string& file, std::size_t every = 1) {
  std::map<std::string, std::size_t> turns;
  std::map<std::string, Panels> repeated;
  const std::string replayed = " --record - --device replay:" + file;
  for (const auto& [chart, panel] : panels_of(formats::load_recording(file))) {
    if (turns[chart]++ % every != 0) continue;
    const std::string words = panel.command.substr(9, panel.command.find(" --device") - 9);
    if (!repeated.contains(words)) {
      const Outcome again = texprobe(words + replayed);
      ASSERT_EQ(again.status, 0) << panel.command << "\n" << again.log;
      repeated[words] = panels_of(formats::recording_from_json(again.out));
    }
    const Rows& rows = panel.data;
    const std::string& name = chart;
    EXPECT_TRUE(std::ranges::any_of(
        repeated[words],
        [&](const auto& other) {
          return other.first == name && std::ranges::all_of(rows, [&](const auto& row) {
                   return std::ranges::count(other.second.data, row) > 0;
                 });
        }))
        << chart << ": " << panel.label << "\n"
        << panel.command;
  }
  EXPECT_FALSE(turns.empty());
}

TEST_F(program, the_commands_in_the_h100s_report_give_its_rows) {
  // Where two probes ran the same experiment, a replay has one answer for both.
  Recording recording = formats::load_recording("builtin:h100");
  const auto replay = open_replay(recording);
  for (texprobe::Run& run : recording.runs) {
    if (!is_chase(run.experiment) || !is_quiet(run)) continue;
    Experiment asked = run.experiment;
    if (run.chase().keep == Keep::pooled) asked.edit<Chase>().keep = Keep::per_warp;
    run.measurement = replay->run({&asked, 1}).front();
  }
  formats::write_file("r.json", formats::recording_to_json(recording));
  expect_commands_to_repeat("r.json", 23);
}

TEST_F(program, the_commands_in_a_single_probes_report_keep_its_lists) {
  for (const std::string probe :
       {"spread --warps 16,48 --spread 32,100,700",
        "size --carveout 24KiB --footprint 16KiB:64KiB:8KiB",
        "latency --footprint 16KiB,40KiB --carveout 0,24KiB",
        "occupancy --spread 64 --warps 3,5 --footprint 8KiB,1MiB", "sector", "line --path tex1d",
        "reuse", "hierarchy --footprint 8KiB,1MiB", "carveout"}) {
    SCOPED_TRACE(probe);
    ASSERT_EQ(texprobe("probe " + probe + " --device model --force --record r.json").status, 0);
    expect_commands_to_repeat("r.json");
  }
}

TEST_F(program, runs_that_differ_only_in_footprint_or_carveout_each_have_a_histogram) {
  texprobe(
      "probe occupancy --spread 64 --warps 4 --level l1 --footprint 4KiB,8KiB --carveout 0,24KiB "
      "--device model --record r.json");
  EXPECT_EQ(std::ranges::count_if(panels_of(formats::load_recording("r.json")),
                                  [](const auto& p) {
                                    return p.first == "histograms" &&
                                           p.second.label.find("spread 64") != std::string::npos;
                                  }),
            4);
}

}  // namespace
}  // namespace texprobe::cli
