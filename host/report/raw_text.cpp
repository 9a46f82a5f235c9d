#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "terminal.hpp"
#include "texprobe/analysis.hpp"
#include "texprobe/units.hpp"
#include "text.hpp"

namespace texprobe::report {
namespace {

using Settings = std::vector<std::pair<const char*, std::string>>;

Settings settings_of(const Run& run) {
  const Experiment& e = run.experiment;
  const Workload& w = e.workload;
  const auto count = [](std::uint32_t value) { return std::to_string(value); };
  Settings settings{{"path", name_of(e.path)},
                    {"texel", format_bytes(e.texel_bytes)},
                    {"rival", e.rival ? name_of(*e.rival) : ""}};
  if (!is_chase(e)) {
    settings.insert(
        settings.end(),
        {{"kernel", name_of(w.kernel)},
         {"level", e.footprint_bytes == 0 || is_pattern(w.kernel) ? "" : name_of(e.level)},
         {"filter", name_of(w.filter) + (w.level_zero ? ", lod0" : "")},
         {"reads", count(w.reads)},
         {"lanes", count(w.lanes)},
         {"spread", count(e.spread)},
         {"stride", count(e.stride[0])},
         {"offset", count(w.offset)},
         {"order", name_of(w.order)},
         {"binding", name_of(w.binding)},
         {"objects", count(w.objects)}});
    return settings;
  }
  const bool whole = e.spread != 0;
  settings.insert(
      settings.end(),
      {{"carve-out", format_bytes(run.measurement.carveout_bytes)},
       {"level", whole || run.sweep == Sweep::latency ? name_of(e.level) : ""},
       {"walk", name_of(e.walk)},
       {"stride", whole ? "" : format_shape(e.stride) + (e.flat ? ", one slice" : "")},
       {"partner",
        e.partner == Coord{} ? "" : format_shape(e.partner) + " after " + count(e.partner_lag)},
       {"rival reads", e.rival ? format_bytes(e.rival_bytes) : ""},
       {"footprint", format_bytes(e.footprint_bytes)},
       {"axis", whole ? name_of(e.axis) : ""},
       {"spread", whole ? count(e.spread) : ""},
       {"warps", count(e.warps)}});
  return settings;
}

std::string number_text(const std::optional<double>& number, double scale = 1) {
  return number ? fmt::format("{:.1f}", scale * *number) : "";
}

/// Both kinds of run have these columns, and leave the other kind's empty.
std::vector<std::string> readings_of(const Run& run, const Point& point) {
  const Measurement& m = run.measurement;
  if (!is_chase(run.experiment)) {
    if (!point.launch_ns) return {"", "", "", "", "", "", printable(m.unanswered)};
    return {"",
            "",
            "",
            "",
            fmt::format("{:.4g}", *point.launch_ns / 1000 / m.passes),
            fmt::format("{:.4g}", static_cast<double>(m.operations) / *point.launch_ns)};
  }
  const bool alone = run.experiment.spread == 0;
  const std::optional<double> chain =
      point.cost_cycles ? std::optional{*point.cost_cycles - m.unpack_cycles} : std::nullopt;
  return {number_text(point.mean_cycles), number_text(point.miss_share, 100),
          alone ? number_text(chain) : "", alone ? "" : number_text(point.cost_cycles)};
}

auto order_of(const Run& run) {
  const Experiment& e = run.experiment;
  return std::tuple{e.path,  e.texel_bytes, run.measurement.carveout_bytes,
                    e.level, e.walk,        e.stride,
                    e.flat,  e.partner,     e.footprint_bytes,
                    e.axis,  e.spread,      e.warps};
}

}  // namespace

std::string raw_text(const Recording& recording, const std::vector<Sweep>& sweeps) {
  std::vector<Point> points = tabulate(recording);
  std::erase_if(points, [&](const Point& p) {
    return p.disturbed || std::ranges::count(sweeps, recording.runs[p.index].sweep) == 0;
  });
  if (points.empty()) return "\nEvery run was disturbed, so there is nothing to show.\n";
  if (is_chase(recording.runs[points.front().index].experiment))
    std::ranges::stable_sort(points, {},
                             [&](const Point& p) { return order_of(recording.runs[p.index]); });

  const double most = std::ranges::max(points, {}, &Point::mean_cycles).mean_cycles;
  Table table{{}};
  for (const auto& [name, text] : settings_of(recording.runs[points.front().index]))
    table.front().emplace_back(name);
  const std::size_t setting_count = table.front().size();
  table.front().insert(table.front().end(), {"cycles", "slow, %", "untimed chain", "SM's cost",
                                             "us a pass", "G operations/s", "", ""});
  for (const Point& point : points) {
    const Run& run = recording.runs[point.index];
    std::vector<std::string>& row = table.emplace_back();
    for (const auto& [name, text] : settings_of(run)) row.push_back(text);
    row.resize(setting_count);
    std::ranges::copy(readings_of(run, point), std::back_inserter(row));
    row.resize(table.front().size());
    row.back() = bar(point.mean_cycles, most);
  }
  // What every row has in common is said once.
  std::string common;
  for (std::size_t i = 0; i < setting_count; ++i) {
    const std::string first = table[1][i];
    if (std::any_of(table.begin() + 1, table.end(),
                    [&](const auto& row) { return row[i] != first; }))
      continue;
    const bool telling =
        i < 2 || (is_chase(recording.runs[points.front().index].experiment) ? !first.empty()
                                                                            : first.size() > 2);
    if (telling) common += (common.empty() ? "" : ", ") + table.front()[i] + " " + first;
    for (auto row = table.begin() + 1; row != table.end(); ++row) (*row)[i].clear();
  }
  return "\nMeasurements" + (common.empty() ? "" : " with " + common) + "\n" + render(table);
}

}  // namespace texprobe::report
