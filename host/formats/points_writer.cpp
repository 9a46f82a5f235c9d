#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "evidence/runs.hpp"
#include "lists.hpp"
#include "settings.hpp"
#include "texprobe/formats.hpp"
#include "value_text.hpp"

namespace texprobe::formats {
namespace {

using Columns = std::vector<std::string_view>;

/// Programs may count on the place of these, so they stay as they were released.
const Columns first_columns{
    "index",          "kind",        "sweep",           "path",    "texel_bytes",   "stride",
    "flat",           "walk",        "spread",          "axis",    "warps",         "level",
    "carveout_bytes", "sm",          "footprint_bytes", "fetches", "median_cycles", "mean_cycles",
    "miss_share",     "cost_cycles", "disturbed"};
const Columns whole_gpu_columns{"kernel",  "rival",      "extent",   "lanes", "offset",
                                "filter",  "level_zero", "reads",    "order", "binding",
                                "objects", "operations", "launch_ns"};

/// Whether two runs of one kernel differ in `s`.
bool tells_runs_apart(const Setting& s, const std::vector<Run>& runs) {
  std::map<Kernel, std::set<Value>> values;
  for (const Run& run : runs)
    values[run.experiment.workload.kernel].insert(s.value_in(run.experiment));
  return std::ranges::any_of(values, [](const auto& entry) { return entry.second.size() > 1; });
}

Columns columns_for(const std::vector<Run>& runs) {
  Columns columns = first_columns;
  if (!std::ranges::all_of(runs, is_chase, &Run::experiment)) append(columns, whole_gpu_columns);
  for (const Setting& s : setting::all) {
    const bool chosen =
        s.option != nullptr || s.shown_for == setting::whole_gpu || s.shown_for == setting::variant;
    if (chosen && std::ranges::count(columns, s.name) == 0 && tells_runs_apart(s, runs))
      columns.emplace_back(s.name);
  }
  return columns;
}

std::string cell(const std::optional<double>& number) {
  return number ? fmt::format("{:.6g}", *number) : "";
}

std::string kind_of(const Recording& recording) {
  return recording.source.replayed ? "replayed" : name_of(recording.source.kind);
}

/// By column. Those that do not apply are missing.
std::map<std::string_view, std::string> cells_of(const Point& point, const Recording& recording) {
  std::map<std::string_view, std::string> cells{
      {"index", std::to_string(point.index)},
      {"kind", kind_of(recording)},
      {"footprint_bytes", std::to_string(point.footprint_bytes)},
      {"fetches", std::to_string(point.fetches)},
      {"median_cycles", cell(point.median_cycles)},
      {"mean_cycles", cell(point.mean_cycles)},
      {"miss_share", cell(point.miss_share)},
      {"cost_cycles", cell(point.cost_cycles)},
      {"disturbed", point.disturbed ? "1" : "0"},
      {"launch_ns", point.launch_ns ? fmt::format("{:.0f}", *point.launch_ns) : ""}};
  if (recording.runs.empty()) return cells;
  const Run& run = recording.runs[point.index];
  cells.insert({{"sweep", name_of(run.sweep)},
                {"sm", std::to_string(run.measurement.sm)},
                {"operations", std::to_string(run.measurement.operations)}});
  const Experiment granted = as_granted(run);
  for (const Setting& s : setting::all) cells.emplace(s.name, value_text(s.value_in(granted)));
  if (analysis::disturbance_of(run) == analysis::Disturbance::skipped)
    cells["median_cycles"] = cells["mean_cycles"] = "";
  for (const std::string_view column : whole_gpu_columns) {
    const bool applies = column == "kernel" || (column == "offset" && setting::has_offset(granted));
    if (is_chase(run.experiment) && !applies) cells.erase(column);
  }
  return cells;
}

/// For `probe trace`, whose points are its fetches.
std::string fetches_to_csv(const Recording& recording) {
  std::string text = "index,kind,path,texel_bytes,carveout_bytes,padding,fetch,x,y,z,cycles,miss\n";
  for (const ListedFetch& fetch : traced_fetches(recording)) {
    const Run& run = recording.runs[fetch.run];
    const Experiment& e = run.experiment;
    text +=
        fmt::format("{},{},{},{},{},{},{},{},{},{},{},{}\n", fetch.run, kind_of(recording),
                    name_of(e.path), e.texel_bytes, run.measurement.carveout_bytes, e.padding,
                    fetch.number, fetch.texel[0], fetch.texel[1], fetch.texel[2],
                    cell(fetch.cycles), fetch.missed ? std::to_string(*fetch.missed ? 1 : 0) : "");
  }
  return text;
}

}  // namespace

std::string points_to_csv(const Recording& recording) {
  if (recording.study == Parts<Probe::trace>::name) return fetches_to_csv(recording);
  const Columns columns = columns_for(recording.runs);
  std::string text = joined(columns, {}, ",") + "\n";
  for (const Point& point : tabulate(recording)) {
    auto cells = cells_of(point, recording);
    for (const std::string_view column : columns) text += cells[column] + ",";
    text.back() = '\n';
  }
  return text;
}

}  // namespace texprobe::formats
