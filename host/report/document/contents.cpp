// Which sections a recording's report has, and what goes into each.

#include <algorithm>

#include "host/report/document/document.hpp"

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

/// The probes in the order of the report, which starts with the one that made the recording, or
/// that reads the imported curve.
std::vector<const Probe*> probes_in_order(const Recording& recording) {
  std::vector<const Probe*> probes;
  for (const Probe& probe : all_probes()) probes.push_back(&probe);
  std::ranges::stable_partition(probes, [&](const Probe* p) {
    return recording.curve.empty() ? p == own_probe(recording) : p->view.stands_alone;
  });
  return probes;
}

/// The answer with which `probe` opens the report, if it does.
std::optional<Answer> opening_of(const Probe& probe, const Results& results) {
  const View& view = probe.view;
  const Probe* const own = own_probe(results.recording);
  const Highlight highlight =
      view.highlight == nullptr ? Highlight{} : view.highlight(results.findings);
  // Whatever else a command of its own measures is only there to explain its answer.
  if (&probe != own && (highlight.headline.empty() || (own != nullptr && own->view.stands_alone)))
    return std::nullopt;
  Answer answer{
      probe.study.question, highlight.headline,
      split(&probe == own ? own_answer(probe, results.findings) : view.answer(results.findings),
            "\n")};
  append(answer.sentences, highlight.remarks);
  if (const Sheet summary = view.summary == nullptr ? Sheet{} : view.summary(results.findings);
      summary.table.size() > 2) {
    answer.sentences.push_back(summary.title + ":");
    answer.table = summary.table;
  }
  for (std::string& sentence : answer.sentences) sentence.erase(sentence.find_last_not_of(' ') + 1);
  std::erase(answer.sentences, "");
  return answer.sentences.empty() ? std::nullopt : std::optional{answer};
}

Answer recommendations_from(const Results& results) {
  Answer answer{"What should a programmer do?"};
  const Probe* const own = own_probe(results.recording);
  for (const Probe& probe : all_probes())
    if (probe.view.recommendation != nullptr && (own == nullptr || !own->view.stands_alone))
      answer.sentences.push_back(probe.view.recommendation(results.findings));
  std::erase(answer.sentences, "");
  return answer;
}

/// The charts of each of `probes` that have something to show.
std::vector<std::vector<Chart>> charts_of(const std::vector<const Probe*>& probes,
                                          const Results& results) {
  std::vector<std::vector<Chart>> all(probes.size());
  results.indexed->for_each(probes.size(), [&](std::size_t i) {
    for (const auto draw : probes[i]->view.charts) {
      Chart chart = draw(results);
      chart.finish();
      for (Panel& panel : chart.panels)
        if (panel.command.empty()) panel.command = repeat_command(results, *probes[i], panel);
      if (!chart.panels.empty()) all[i].push_back(std::move(chart));
    }
  });
  return all;
}

/// Adds the tables of `probe`, and those of its estimates that are still `unlisted`.
void add_probe(Section& section, const Probe& probe, const Results& results, Estimates& unlisted) {
  const View& view = probe.view;
  // Where a chart has the same points, their tables are folded away.
  append(section.charts.empty() || !probe.study.usage.empty() ? section.sheets : section.listings,
         sheets_of(probe, results));
  const auto own =
      std::ranges::stable_partition(unlisted, [&](const Estimate& e) { return !probe.has(e); });
  if (own.empty()) return;
  add_estimates(section, {own.begin(), own.end()}, view.pivots);
  unlisted.erase(own.begin(), own.end());
  if (!view.note.empty()) section.paragraphs.emplace_back(view.note);
}

/// Each probe's answer stands either among the opening ones or in its section.
void add_probes(Document& document, Results results) {
  results.in_full = true;
  Estimates unlisted = results.findings.estimates;
  std::vector<std::string_view> titles;
  const std::vector<const Probe*> probes = probes_in_order(results.recording);
  std::vector<std::vector<Chart>> charts = charts_of(probes, results);
  auto own_charts = charts.begin();
  for (const Probe* const probe : probes) {
    const std::size_t place = find_or_add(titles, probe->view.section);
    if (place == document.sections.size())
      document.sections.push_back({std::string{probe->name}, std::string{probe->view.section}});
    Section& section = document.sections[place];
    if (const std::optional<Answer> opening = opening_of(*probe, results))
      document.answers.push_back(*opening);
    else if (std::ranges::any_of(unlisted, [&](const Estimate& e) { return probe->has(e); }))
      section.paragraphs.push_back(probe->view.answer(results.findings));
    std::ranges::move(*own_charts++, std::back_inserter(section.charts));
    add_probe(section, *probe, results, unlisted);
    std::erase(section.paragraphs, "");
  }
  if (const Answer advice = recommendations_from(results); !advice.sentences.empty())
    document.answers.push_back(advice);
  std::erase_if(document.sections, [](const Section& s) {
    return s.paragraphs.size() + s.charts.size() + s.sheets.size() + s.listings.size() == 0;
  });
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
  if (const Probe* const own = own_probe(recording); own != nullptr && own->view.topic != nullptr)
    document.title = own->view.topic(results) + " on " +
                     (source.kind == SourceKind::simulated ? "a simulated GPU" : source.device);
  if (source.replayed) {
    document.kind += ", replayed";
    document.subtitle = "Replayed by texprobe";
  }
  if (!recording.created.empty())
    document.subtitle += " on " + recording.created.substr(0, recording.created.find('T'));
  document.subtitle += ". Figures in brackets are 95% intervals.";
  if (!recording.note.empty()) document.subtitle += " Note: " + recording.note;
  document.warnings = results.findings.warnings;
  add_probes(document, results);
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
