// Which sections a recording's report has, and what goes into each.

#include <fmt/format.h>

#include <algorithm>

#include "parts.hpp"
#include "texprobe/units.hpp"

namespace texprobe::report {
namespace {

struct Topic {
  const char* id;
  const char* title;
  std::vector<Figure (*)(const Evidence&)> figures;
  /// It lists the estimates whose names start with one of these.
  std::vector<std::string_view> names;
  /// Stands in for a caption, where there is no figure.
  std::string_view introduction{};
};

std::vector<Topic> topics() {
  return {{"advice", "Ranking", {advice_figure}, {"advise."}},
          {"capacity",
           "Capacity",
           {density_figure, ramps_figure},
           {"l1.capacity", "l1.half_miss", "l1.shape_capacity", "l1.sparse_capacity"}},
          {"warps", "Single fetches", {histograms_figure}, {}},
          {"locality",
           "Locality",
           {spread_figure, occupancy_figure},
           {"locality.", "fetch.cost", "fetch.latency", "l1.reuse"}},
          {"shapes", "Sectors and lines", {shapes_figure}, {"l1.sector", "l1.line"}},
          {"hierarchy",
           "Hierarchy",
           {hierarchy_figure},
           {"l1.latency", "l2.", "dram.", "l1.ways", "l1.policy", "l1.evicted"}},
          {"bandwidth", "Bandwidth", {bandwidth_figure}, {"bandwidth."}},
          {"rates",
           "Fetch rates and tables",
           {},
           {"fetch.rate", "fetch.padding_gain", "table."},
           "Under call, lod0 is tex2DLod with a level of 0; 3 reads are three floats side by side. "
           "A table's spread is how many entries a warp reads at once. Repeat with texprobe probe "
           "rate, and texprobe probe broadcast."},
          {"stores", "Stores", {stores_figure}, {"store."}},
          {"handles", "Texture objects", {handles_figure}, {"handles."}}};
}

/// A table of up to this many estimates is shown, and a longer one folded away.
constexpr std::size_t most_shown_rows = 8;

void add_estimates(Section& section, const std::vector<Estimate>& estimates) {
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
  std::vector<Estimate> unplaced = estimates;
  (section.figures.empty() ? section.sheets : section.listings) = take_sheets(unplaced);
  std::vector<std::string> names;
  for (const Estimate& estimate : estimates) enlist(names, estimate.name);
  for (const std::string& name : names) {
    std::vector<Estimate> named;
    std::ranges::copy_if(estimates, std::back_inserter(named),
                         [&](const Estimate& e) { return e.name == name; });
    Sheet sheet = estimates_sheet(named);
    sheet.name = name;
    section.listings.push_back(std::move(sheet));
  }
}

Section section_on(const Topic& topic, const Evidence& evidence) {
  Section section{topic.id, topic.title, {}, {}, {}, {}};
  for (const auto draw : topic.figures) {
    Figure figure = draw(evidence);
    std::erase_if(figure.views, [](const View& view) { return view.data.empty(); });
    if (!figure.views.empty()) section.figures.push_back(std::move(figure));
  }
  std::vector<Estimate> estimates;
  std::ranges::copy_if(
      evidence.findings.estimates, std::back_inserter(estimates), [&](const Estimate& e) {
        return std::ranges::any_of(
            topic.names, [&](std::string_view start) { return e.name.starts_with(start); });
      });
  if (!estimates.empty()) add_estimates(section, estimates);
  if (!topic.introduction.empty() && !section.sheets.empty())
    section.paragraphs.emplace_back(topic.introduction);
  return section;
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

Document describe(const Recording& recording, const Findings& findings) {
  const Source& source = recording.source;
  Document document;
  document.kind = name_of(source.kind);
  document.title = "The texture cache of " + source.device;
  document.subtitle = "Measured by texprobe";
  if (source.kind == SourceKind::simulated) {
    document.title = "A simulated cache";
    document.subtitle = "Simulated by texprobe";
    document.banner = "SIMULATED by " + source.device;
  } else if (source.kind == SourceKind::imported) {
    document.title = "An imported latency curve";
    document.subtitle = "Analyzed by texprobe";
    document.banner = "IMPORTED from another tool: " + source.device;
  }
  if (source.replayed) {
    document.kind += ", replayed";
    document.subtitle = "Replayed by texprobe";
    document.banner = "REPLAYED from an earlier recording" +
                      (document.banner.empty() ? "" : ", " + document.banner);
  }
  if (!recording.created.empty())
    document.subtitle += " on " + recording.created.substr(0, recording.created.find('T'));
  document.subtitle += ". Figures in brackets are 95% intervals.";
  if (!recording.note.empty()) document.subtitle += " Note: " + recording.note;
  document.warnings = findings.warnings;
  document.answers = answers_from({recording, findings});
  for (const Topic& topic : topics()) {
    Section section = section_on(topic, {recording, findings});
    if (section.paragraphs.size() + section.figures.size() + section.sheets.size() +
            section.listings.size() >
        0)
      document.sections.push_back(std::move(section));
  }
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
