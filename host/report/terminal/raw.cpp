#include <algorithm>
#include <map>
#include <set>

#include "results_text.hpp"
#include "seal.hpp"
#include "settings.hpp"

namespace texprobe::report {
namespace {

using Cells = std::vector<std::string>;

Value shown_value(const Setting& s, const Run& run) {
  // The line probe's stride only makes room for the partner.
  const bool implied = run.sweep == Sweep::line && s.name == std::string_view{setting::stride.name};
  return s.is_shown_for(run.experiment) && !implied ? s.value_in(as_granted(run)) : Value{};
}

bool is_distance(std::string_view name) {
  return name == setting::stride.name || name == "partner";
}

/// A distance in texels also has its bytes, or its direction.
std::string setting_text(std::string_view name, const Value& value, const Experiment& e) {
  if (name == "places" && value == Value{0.0}) return "all";
  const Coord* const step = std::get_if<Coord>(&value);
  if (step == nullptr || !is_distance(name)) return label_text(name, value);
  const std::uint32_t flat = name == "partner" ? 0 : 1;
  const auto [x, y, z] = *step;
  if (y == flat && z == flat)
    return x == 0 ? "none"
                  : fmt::format("{} ({})", x, format_bytes(std::uint64_t{x} * e.texel_bytes));
  if (x == 0) return fmt::format("{} along {}", y + z, y == 0 ? "z" : "y");
  return format_shape(*step);
}

std::string in_tenths(const std::optional<double>& number, double scale = 1) {
  return number ? fmt::format("{:.1f}", scale * *number) : "";
}

Cells readings_of(const Run& run, const Point& point) {
  const Measurement& m = run.measurement;
  if (!is_chase(run.experiment)) {
    if (!point.launch_ns) return {"", "", m.unanswered};
    return {fmt::format("{:.4g}", *point.launch_ns / 1000 / m.passes),
            fmt::format("{:.4g}", static_cast<double>(m.operations) / *point.launch_ns)};
  }
  const std::string cycles = in_tenths(point.mean_cycles);
  if (run.experiment.spread != 0) return {"", "", "", cycles, in_tenths(point.cost_cycles)};
  return {cycles, in_tenths(point.miss_share, 100),
          point.cost_cycles ? in_tenths(*point.cost_cycles - m.unpack_cycles) : ""};
}

/// Adds the fetches of `more`, a repeat with another seed, to `point`.
void pool_into(Point& point, const Point& more) {
  point.fetches += more.fetches;
  const double share = static_cast<double>(more.fetches) / static_cast<double>(point.fetches);
  point.mean_cycles += share * (more.mean_cycles - point.mean_cycles);
  if (point.miss_share && more.miss_share)
    *point.miss_share += share * (*more.miss_share - *point.miss_share);
}

/// The settings of some runs. What all have in common is said once, and the others are columns.
class RunTable {
 public:
  RunTable(const std::vector<Run>& runs, const std::vector<Point>& points) : runs_{&runs} {
    for (const Setting& s : setting::all) {
      std::set<Value> values;
      for (const Point& point : points) values.insert(shown_value(s, runs[point.index]));
      // A copy has none of the settings of the kernels beside it, which is no reason for a column.
      if (values.size() == 2 && !is_chase(runs[points.front().index].experiment))
        values.erase(Value{});
      const bool subject = s.name == std::string_view{key::path.name} ||
                           s.name == std::string_view{key::texel_bytes.name};
      const bool warp_wide = s.name == std::string_view{key::warps.name} &&
                             runs[points.front().index].experiment.spread != 0;
      if (values.size() > 1) {
        // From coarse to fine. A footprint that rounding alone varies must not lead the order.
        varied_.emplace(subject ? 0 : (2 * values.size()) + (s.unit == Unit::bytes ? 1 : 0), &s);
      } else if (*values.begin() != Value{} &&
                 (subject || warp_wide ||
                  (*values.begin() != s.value_in({}) && s.unit != Unit::texels))) {
        // The stride that a study chooses is the line, which is for the reader to find.
        common_.emplace_back(s.name, *values.begin());
      }
    }
  }

  void draw(Terminal& terminal, std::vector<Point> points, bool sealed) const {
    const Experiment& first = (*runs_)[points.front().index].experiment;
    // The levels were run from near to far, which is the order to read them in.
    if (is_chase(first) && (*runs_)[points.front().index].sweep != Sweep::latency)
      points = pooled_by_settings(points);
    Table table{{}};
    for (const auto& [rank, s] : varied_)
      table.front().push_back(std::string{s->option == nullptr ? s->name : s->option} +
                              (is_chase(first) && is_distance(s->name) ? ", texels" : ""));
    const std::string seal{sealed ? seal_mark : ""};
    append(table.front(), is_chase(first) ? Cells{"cycles" + seal, "slow, %", "untimed chain",
                                                  "warp's wait" + seal, "SM's cost"}
                                          : Cells{"us a pass", "G operations/s", ""});
    std::vector<Bar> bars;
    for (const Point& point : points) {
      const Run& run = (*runs_)[point.index];
      Cells& row = table.emplace_back();
      for (const auto& [name, value] : settings_of(point))
        row.push_back(setting_text(name, value, run.experiment));
      append(row, readings_of(run, point));
      row.resize(table.front().size());
      if (is_chase(first))
        bars.push_back(
            {run.experiment.spread == 0 ? point.mean_cycles : point.cost_cycles.value_or(0)});
    }
    std::string title =
        "Measurements" + (common_.empty() ? "" : " with " + conditions_text(common_));
    if (is_chase(first))
      title += first.spread == 0 ? "; bars show the cycles" : "; bars show the SM's cost";
    terminal.heading(title);
    terminal.table(table, 2, bars);
  }

 private:
  [[nodiscard]] Labels settings_of(const Point& point) const {
    Labels settings;
    for (const auto& [rank, s] : varied_)
      settings.emplace_back(s->name, shown_value(*s, (*runs_)[point.index]));
    return settings;
  }

  /// In order, with one point for each choice of settings.
  [[nodiscard]] std::vector<Point> pooled_by_settings(std::vector<Point> points) const {
    std::ranges::stable_sort(points, {}, [&](const Point& point) { return settings_of(point); });
    std::vector<Point> pooled;
    for (const Point& point : points) {
      const auto lists = [&](const Point& p) { return (*runs_)[p.index].experiment.listed; };
      if (!pooled.empty() && point.fetches > 0 &&
          settings_of(point) == settings_of(pooled.back()) && lists(point) == lists(pooled.back()))
        pool_into(pooled.back(), point);
      else
        pooled.push_back(point);
    }
    return pooled;
  }

  const std::vector<Run>* runs_;
  Labels common_;
  std::multimap<std::size_t, const Setting*> varied_;
};

}  // namespace

void list_runs(Terminal& terminal, const Results& results, const std::vector<Sweep>& sweeps) {
  const std::vector<Run>& runs = results.recording.runs;
  // A lone warp costs the SM so much that, on its scale, the bars of many warps would all be alike.
  std::map<std::uint32_t, std::vector<Point>> by_warps;
  for (const Point& point : results.points) {
    const Run& run = runs[point.index];
    if (!point.disturbed && std::ranges::count(sweeps, run.sweep) > 0)
      by_warps[run.sweep == Sweep::spread || run.sweep == Sweep::offset ? run.experiment.warps : 0]
          .push_back(point);
  }
  if (by_warps.empty()) terminal.heading("There is no undisturbed run to show.");
  for (const auto& [warps, points] : by_warps) {
    // One contiguous warp always runs, to show which level answers.
    const bool only_a_check =
        warps == 1 && by_warps.size() > 1 && points.size() < by_warps.rbegin()->second.size();
    if (!only_a_check)
      RunTable{runs, points}.draw(terminal, points, results.recording.source.sealed);
  }
}

}  // namespace texprobe::report
