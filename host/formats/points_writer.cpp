#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "probes/core/probe.hpp"
#include "texprobe/detail/value_text.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::formats {
namespace {

using Columns = std::vector<std::string_view>;

/// What every table has, and then the settings that set its runs apart from a plain chase.
Columns columns_for(const std::vector<Run>& runs) {
  Columns columns{"index",    "kind",          "sweep",          "path",       "texel_bytes",
                  "stride",   "flat",          "walk",           "spread",     "axis",
                  "warps",    "level",         "carveout_bytes", "sm",         "footprint_bytes",
                  "fetches",  "median_cycles", "mean_cycles",    "miss_share", "cost_cycles",
                  "disturbed"};
  for (const Run& run : runs) {
    const bool chased = is_chase(run.experiment);
    if (!chased)
      for (const char* const name : {"kernel", "extent", "operations", "launch_ns"})
        find_or_add(columns, name);
    for (const Field& field : run.experiment.kernel().fields)
      if ((!chased || field.option != nullptr) && field.is_shown(*run.experiment))
        find_or_add(columns, field.name);
  }
  return columns;
}

std::string cell(const std::optional<double>& number) {
  return number ? fmt::format("{:.6g}", *number) : "";
}

/// By column. Those that do not apply are missing.
std::map<std::string_view, std::string> cells_of(const Point& point, const Recording& recording) {
  std::map<std::string_view, std::string> cells{
      {"index", std::to_string(point.index)},
      {"kind", origin_of(recording.source)},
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
  cells.insert(
      {{"sweep", std::string{run.sweep.name}},
       {"sm", std::to_string(run.measurement.sm)},
       {"operations", is_chase(run.experiment) ? "" : std::to_string(run.measurement.operations)}});
  const Experiment granted = as_granted(run);
  for (const Field& field : granted.kernel().fields)
    cells.emplace(field.name, value_text(granted.value_of(field.name)));
  if (disturbance_of(run) == Disturbance::skipped)
    cells["median_cycles"] = cells["mean_cycles"] = "";
  return cells;
}

}  // namespace

std::string points_to_csv(const Recording& recording) {
  if (const Probe* const own = find_probe(recording.study);
      own != nullptr && own->view.csv != nullptr)
    return own->view.csv(recording);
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
