// Which sections a recording's report has, and what goes into each.

#include <algorithm>

#include "views/view.hpp"

namespace texprobe::report {
namespace {

/// A table of up to this many estimates is shown, and a longer one folded away.
constexpr std::size_t most_shown_rows = 8;

void add_estimates(Section& section, const Estimates& estimates, const std::vector<Pivot>& pivots) {
  const auto same_excuse = [&](const Estimate& e) {
    return e.value == Value{} && e.status == estimates.front().status &&
           e.reason == estimates.front().reason;
  };
  if (estimates.size() > most_shown_rows && std::ranges::all_of(estimates, same_excuse)) {
    section.paragraphs.push_back(fmt::format("All {} estimates are {}: {}.", estimates.size(),
                                             name_of(estimates.front().status),
                                             estimates.front().reason));
    return;
  }
  if (estimates.size() <= most_shown_rows) {
    section.sheets.push_back(estimates_sheet(estimates));
    return;
  }
  Estimates unplaced = estimates;
  append(section.charts.empty() ? section.sheets : section.listings, take_sheets(pivots, unplaced));
  append(section.listings, sheets_by_name(estimates));
}

/// Adds the charts of `view`, and those of its answers that are still `unlisted`.
void add_view(Section& section, const View& view, const Results& results, Estimates& unlisted) {
  for (const auto draw : view.charts) {
    Chart chart = draw(results);
    std::erase_if(chart.panels, [](const Panel& panel) { return panel.data.empty(); });
    for (Panel& panel : chart.panels)
      if (panel.command.empty()) panel.command = repeat_command(results, view.name, panel);
    if (!chart.panels.empty()) section.charts.push_back(std::move(chart));
  }
  const auto own =
      std::ranges::stable_partition(unlisted, [&](const Estimate& e) { return !view.has(e); });
  if (own.empty()) return;
  if (view.add_to != nullptr) view.add_to(section, results);
  add_estimates(section, {own.begin(), own.end()}, view.pivots);
  unlisted.erase(own.begin(), own.end());
  if (!view.note.empty()) section.paragraphs.emplace_back(view.note);
}

std::vector<Section> sections_of(const Results& results) {
  Estimates unlisted = results.findings.estimates;
  std::vector<std::string_view> titles;
  std::vector<Section> sections;
  for (const View& view : all_views()) {
    const std::size_t place = find_or_add(titles, view.section);
    if (place == sections.size())
      sections.push_back({std::string{view.name}, std::string{view.section}});
    add_view(sections[place], view, results, unlisted);
  }
  std::erase_if(sections, [](const Section& s) {
    return s.paragraphs.size() + s.charts.size() + s.sheets.size() + s.listings.size() == 0;
  });
  return sections;
}

Section provenance_of(const Recording& recording) {
  const Source& source = recording.source;
  Table table{{"", ""}};
  const auto add = [&](const char* name, const std::string& text) {
    if (!text.empty() && !text.starts_with("0 ")) table.push_back({name, text});
  };
  add("Data", name_of(source.kind) + (source.replayed ? ", replayed" : ""));
  add(source.kind == SourceKind::imported ? "Format" : "Device", source.device);
  add("Note", recording.note);
  add("Compute capability", source.compute_capability);
  add("Driver", source.driver);
  add("CUDA Toolkit", source.toolkit);
  add("Compiled by the driver from PTX for", source.ptx);
  add("Nominal size", fmt::format("{} SMs of {} warps each", source.sm_count, source.max_warps));
  add("Nominal peak clock", fmt::format("{} MHz", source.peak_clock_mhz));
  add("Nominal L2", format_bytes(source.l2_bytes));
  add("Nominal memory", format_bytes(source.memory_bytes));
  add("Nominal DRAM peak", fmt::format("{} GB/s", source.peak_dram_gb_s));
  add("Recorded", recording.created);
  add("By texprobe", recording.version);
  add("Command", recording.command_line);
  add("Evidence", recording.runs.empty()
                      ? fmt::format("{} footprints", recording.curve.size())
                      : fmt::format("{} runs, seed {}", recording.runs.size(), recording.seed));
  return {"provenance", "Provenance", {}, {}, {{"", "", table, {}}}, {}};
}

}  // namespace

Document describe(const Results& results) {
  const Recording& recording = results.recording;
  const Source& source = recording.source;
  Document document;
  document.kind = name_of(source.kind);
  document.banner = banner_of(source);
  document.title = "The texture cache of " + source.device;
  document.subtitle = "Measured by texprobe";
  if (source.kind == SourceKind::simulated) {
    document.title = "A simulated cache";
    document.subtitle = "Simulated by texprobe";
  } else if (source.kind == SourceKind::imported) {
    document.title = "An imported latency curve";
    document.subtitle =
        "Analyzed by texprobe" + (results.file.empty() ? "" : " from " + results.file);
  }
  if (source.replayed) {
    document.kind += ", replayed";
    document.subtitle = "Replayed by texprobe";
  }
  if (!recording.created.empty())
    document.subtitle += " on " + recording.created.substr(0, recording.created.find('T'));
  document.subtitle += ". Figures in brackets are 95% intervals.";
  if (!recording.note.empty()) document.subtitle += " Note: " + recording.note;
  document.warnings = results.findings.warnings;
  document.answers = answers_from(results);
  document.sections = sections_of(results);
  const auto any_run = [&](auto wanted) { return std::ranges::any_of(recording.runs, wanted); };
  const bool chased = any_run([](const Run& run) { return is_chase(run.experiment); });
  const bool timed = any_run([](const Run& run) { return !run.measurement.launch_ns.empty(); });
  document.sections.push_back(method_section(
      {source.kind == SourceKind::simulated ? "model" : "", recording.curve.empty() ? "" : "curve",
       chased ? "chase" : "", timed ? "kernels" : "", "intervals"}));
  document.sections.push_back(provenance_of(recording));
  return document;
}

}  // namespace texprobe::report
