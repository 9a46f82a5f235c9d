#include <algorithm>
#include <map>
#include <set>

#include "probes/core/experiment/settings.hpp"
#include "probes/core/view/histograms.hpp"
#include "probes/core/view/plots.hpp"

namespace texprobe {
namespace {

using Cells = std::vector<std::string>;

Value shown_value(std::string_view name, const Run& run) {
  const Field* const field = run.experiment.field(name);
  return field != nullptr && field->is_shown(*run.experiment) ? as_granted(run).value_of(name)
                                                              : Value{};
}

bool is_warp_wide(const Run& run) { return is_chase(run.experiment) && run.chase().spread != 0; }

bool is_distance(std::string_view name) {
  return name == setting::stride.name || name == "partner";
}

/// A distance in texels also has its bytes, or its direction.
std::string setting_text(std::string_view name, const Value& value, const Parameters& e) {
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

std::string tenths_of(const std::optional<double>& number, double scale = 1) {
  return number ? fmt::format("{:.1f}", scale * *number) : "";
}

Cells readings_of(const Run& run, const Point& point) {
  const Measurement& m = run.measurement;
  if (!is_chase(run.experiment)) {
    if (!point.launch_ns) return {"", "", m.unanswered};
    return {fmt::format("{:.4g}", *point.launch_ns / 1000 / m.passes),
            fmt::format("{:.4g}", static_cast<double>(m.operations) / *point.launch_ns)};
  }
  const std::string cycles = tenths_of(point.mean_cycles);
  if (run.chase().spread != 0) return {"", "", "", cycles, tenths_of(point.cost_cycles)};
  return {cycles, tenths_of(point.miss_share, 100),
          point.cost_cycles ? tenths_of(*point.cost_cycles - m.unpack_cycles) : ""};
}

/// Adds the fetches of `more`, a repeat with another seed, to `point`.
void pool_into(Point& point, const Point& more) {
  point.fetches += more.fetches;
  const double share = static_cast<double>(more.fetches) / static_cast<double>(point.fetches);
  point.mean_cycles += share * (more.mean_cycles - point.mean_cycles);
  if (point.miss_share && more.miss_share)
    *point.miss_share += share * (*more.miss_share - *point.miss_share);
}

/// Each field that the kernels of `points` have, with its default.
std::vector<std::pair<const Field*, Value>> fields_among(const std::vector<Run>& runs,
                                                         const std::vector<Point>& points) {
  std::vector<const Kernel*> kernels;
  for (const Point& point : points) find_or_add(kernels, &runs[point.index].experiment.kernel());
  std::vector<std::string_view> names;
  std::vector<std::pair<const Field*, Value>> fields;
  for (const Kernel* const kernel : kernels)
    for (const Field& field : kernel->fields)
      if (find_or_add(names, field.name) == fields.size())
        fields.emplace_back(&field, Experiment{*kernel}.value_of(field.name));
  return fields;
}

/// The columns, by which the rows are also sorted, keep the order of the kernel's fields. But the
/// settings along which a reader follows a curve come last, each within those before it. The number
/// of whole warps follows even those.
std::size_t column_rank(const Setting& s) {
  constexpr std::array<std::string_view, 6> swept{
      "places",  setting::stride.name, setting::footprint.name,
      "partner", "partner_lag",        setting::spread.name};
  const auto place = std::ranges::find(swept, s.name) - swept.begin();
  return place == std::ssize(swept) ? 0 : static_cast<std::size_t>(1 + place);
}

/// The settings of some runs. What all have in common is said once, and the others are columns.
class RunTable {
 public:
  RunTable(const std::vector<Run>& runs, const std::vector<Point>& points, std::string_view implied)
      : runs_{&runs} {
    const Run& first = runs[points.front().index];
    for (const auto& [field, usual] : fields_among(runs, points)) {
      const Field& s = *field;
      if (s.name == implied) continue;
      std::set<Value> values;
      for (const Point& point : points) values.insert(shown_value(s.name, runs[point.index]));
      // A copy has none of the settings of the kernels beside it, which is no reason for a column.
      if (values.size() == 2 && !is_chase(first.experiment)) values.erase(Value{});
      const bool subject = s.name == key::path.name || s.name == key::texel_bytes.name;
      const bool warp_wide = s.name == key::warps.name && is_warp_wide(first);
      if (values.size() > 1) {
        varied_.emplace(warp_wide ? SIZE_MAX : column_rank(s), &s);
      } else if (*values.begin() != Value{} &&
                 (subject || warp_wide || (*values.begin() != usual && s.unit != Unit::texels))) {
        // The stride that a study chooses is the line, which is for the reader to find.
        common_.emplace_back(s.name, *values.begin());
      }
    }
  }

  [[nodiscard]] Sheet sheet(std::vector<Point> points) const {
    const Run& first = (*runs_)[points.front().index];
    const bool chased = is_chase(first.experiment);
    // The levels were run from near to far, which is the order to read them in.
    if (chased && first.sweep != latency_sweep) points = pooled_by_settings(points);
    Table table{{}};
    for (const auto& [rank, s] : varied_)
      table.front().push_back(std::string{s->option == nullptr ? s->name : s->option} +
                              (chased && is_distance(s->name) ? ", texels" : ""));

    append(table.front(), chased ? Cells{std::string{time_headings[0]}, "slow, %", "untimed chain",
                                         std::string{time_headings[1]}, "SM's cost"}
                                 : Cells{"us a pass", "G operations/s", ""});
    std::vector<Bar> bars;
    for (const Point& point : points) {
      const Run& run = (*runs_)[point.index];
      Cells& row = table.emplace_back();
      for (const auto& [name, value] : settings_of(point))
        row.push_back(setting_text(name, value, *run.experiment));
      append(row, readings_of(run, point));
      row.resize(table.front().size());
      if (chased)
        bars.push_back(
            {run.chase().spread == 0 ? point.mean_cycles : point.cost_cycles.value_or(0)});
    }
    std::string title =
        "Measurements" + (common_.empty() ? "" : " with " + conditions_text(common_));
    if (chased)
      title += is_warp_wide(first) ? "; bars show the SM's cost" : "; bars show the cycles";
    return {"", title, table, {}, bars};
  }

 private:
  [[nodiscard]] Labels settings_of(const Point& point) const {
    Labels settings;
    for (const auto& [rank, s] : varied_)
      settings.emplace_back(s->name, shown_value(s->name, (*runs_)[point.index]));
    return settings;
  }

  /// In order, with one point for each choice of settings.
  [[nodiscard]] std::vector<Point> pooled_by_settings(std::vector<Point> points) const {
    std::ranges::stable_sort(points, {}, [&](const Point& point) { return settings_of(point); });
    std::vector<Point> pooled;
    for (const Point& point : points) {
      const auto lists = [&](const Point& p) { return (*runs_)[p.index].chase().listed; };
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

/// The times of the fetches of `m`: bars for a lone warp, and else a row of counts for each warp.
Sheet histogram_sheet(const Measurement& m) {
  // With a column for each bin, the table of many warps still fits a terminal.
  constexpr std::uint32_t bin_count = 8;
  const Bins bins{pooled(m), bin_count};
  const Histogram all = bins.counts_of(pooled(m));
  if (m.histograms.size() == 1) {
    Sheet sheet{"", "How long the fetches took", {{"cycles", "fetches"}}};
    for (const auto& [bin, count] : all) {
      sheet.table.push_back({bins.range_text(bin, m.timer_cycles), std::to_string(count)});
      sheet.bars.push_back({static_cast<double>(count)});
    }
    return sheet;
  }
  Table table{{"warp"}};
  for (const auto& [bin, count] : all)
    table.front().push_back(bins.range_text(bin, m.timer_cycles));
  for (std::size_t warp = 0; warp < m.histograms.size(); ++warp) {
    Histogram own = bins.counts_of(m.histograms[warp]);
    Cells& row = table.emplace_back(1, std::to_string(warp));
    for (const auto& [bin, count] : all) row.push_back(std::to_string(own[bin]));
  }
  return {"", "How long each warp's fetches took: their number in each range of cycles", table};
}

}  // namespace

Sheet run_table(const Results& results, std::vector<Point> points, std::string_view implied) {
  if (points.empty()) return {"", "There is no undisturbed run to show.", {}};
  const RunTable table{results.recording.runs, points, implied};
  return table.sheet(std::move(points));
}

bool asks_for_one(const Recording& recording, const Setting& setting) {
  if (recording.requests.empty()) return false;
  const Request& request = recording.requests.back();
  return request.has(setting.option) &&
         std::ranges::none_of(request.options, [](const auto& given) {
           const std::string text = joined(given.second);
           return text == "all" || text.find_first_of(",:") != std::string::npos;
         });
}

std::vector<Sheet> sheets_of_one(const Results& results, const Point& point) {
  std::vector sheets{run_table(results, {point})};
  if (point.fetches > 0)
    sheets.push_back(histogram_sheet(results.recording.runs[point.index].measurement));
  return sheets;
}

}  // namespace texprobe
