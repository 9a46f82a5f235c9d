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

/// Nothing where `applies` is false, so that the column goes if no row has it.
std::string text_if(bool applies, const std::string& text) { return applies ? text : ""; }
std::string text_if(bool applies, std::uint32_t count) {
  return text_if(applies, std::to_string(count));
}

Settings workload_settings(const Experiment& e) {
  const Workload& w = e.workload;
  const bool stream =
      w.kernel == Kernel::read || w.kernel == Kernel::write || w.kernel == Kernel::copy;
  const bool sampled = w.kernel == Kernel::rate || is_pattern(w.kernel);
  return {{"kernel", name_of(w.kernel)},
          {"level", text_if(stream || w.kernel == Kernel::store, name_of(e.level))},
          {"filter", text_if(sampled, name_of(w.filter) + (w.level_zero ? ", lod0" : ""))},
          {"reads", text_if(w.kernel == Kernel::rate, w.reads)},
          {"lanes", text_if(stream, w.lanes)},
          {"spread", text_if(w.kernel == Kernel::broadcast, e.spread)},
          {"stride", text_if(stream || w.kernel == Kernel::broadcast, e.stride[0])},
          {"offset", text_if(stream, w.offset)},
          {"order", text_if(w.kernel == Kernel::store, name_of(w.order))},
          {"binding", text_if(w.kernel == Kernel::handles, name_of(w.binding))},
          {"objects", text_if(w.kernel == Kernel::handles, w.objects)}};
}

Settings chase_settings(const Run& run) {
  const Experiment& e = run.experiment;
  const bool whole = e.spread != 0;
  return {{"carve-out", format_bytes(run.measurement.carveout_bytes)},
          {"level", text_if(whole || run.sweep == Sweep::latency, name_of(e.level))},
          {"walk", name_of(e.walk)},
          {"stride", text_if(!whole, format_shape(e.stride) + (e.flat ? ", one slice" : ""))},
          {"partner", text_if(e.partner != Coord{}, format_shape(e.partner))},
          {"lag", text_if(e.partner_lag > 1, e.partner_lag)},
          {"places", text_if(!whole && e.places != 0, e.places)},
          {"rival reads", text_if(e.rival.has_value(), format_bytes(e.rival_bytes))},
          {"footprint", format_bytes(e.footprint_bytes)},
          {"axis", text_if(whole, name_of(e.axis))},
          {"spread", text_if(whole, e.spread)},
          {"warps", std::to_string(e.warps)}};
}

Settings settings_of(const Run& run) {
  const Experiment& e = run.experiment;
  Settings settings{{"path", name_of(e.path)},
                    {"texel", format_bytes(e.texel_bytes)},
                    {"rival", e.rival ? name_of(*e.rival) : ""}};
  std::ranges::copy(is_chase(e) ? chase_settings(run) : workload_settings(e),
                    std::back_inserter(settings));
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
                    e.axis,  e.spread,      e.warps,
                    e.places};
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
    // The stride that a study chooses is the line, which is for the reader to find.
    if (!first.empty() && table.front()[i] != "stride")
      common += (common.empty() ? "" : ", ") + table.front()[i] + " " + first;
    for (auto row = table.begin() + 1; row != table.end(); ++row) (*row)[i].clear();
  }
  return "\nMeasurements" + (common.empty() ? "" : " with " + common) + "\n" + render(table);
}

}  // namespace texprobe::report
