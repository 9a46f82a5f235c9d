#include "sheets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace texprobe::report {
namespace {

/// A sheet takes the estimates called `name` that have `fixed` and that no earlier sheet took.
struct Layout {
  std::string name;
  std::string cells;
  std::string across;
  Labels fixed;
};

std::vector<Layout> layouts() {
  std::vector<Layout> all;
  const Labels dense{{"lanes", 32.0}, {"stride", 1.0}, {"offset", 0.0}};
  for (const auto& [name, cells] :
       {std::pair{"bandwidth.read", "GB/s"},
        {"bandwidth.write", "GB/s"},
        {"bandwidth.copy", "GB/s read and written"},
        {"bandwidth.mixed", "GB/s, half by tex1d and half by global loads"},
        {"bandwidth.texture_gain", "tex1d over global"},
        {"bandwidth.mixed_gain", "mixed over the better one alone"}}) {
    all.push_back({name, cells, "texel_bytes", dense});
    all.push_back({name, cells, "lanes", {dense.begin() + 1, dense.end()}});
    all.push_back({name, cells, "stride", {dense.back()}});
    all.push_back({name, cells, "offset", {}});
  }
  const std::string cost = "the SM's cycles for each warp-wide read";
  all.insert(all.end(),
             {{"fetch.rate", "lanes' fetches for each cycle and SM", "texel_bytes", {}},
              {"fetch.padding_gain", "one float4 over three floats, in speed", "filter", {}},
              {"table.cost", cost, "spread", {{"stride", 1.0}}},
              {"table.cost", cost, "stride", {}},
              {"store.bandwidth", "GB/s", "order", {}},
              {"store.surface_gain", "surface over global", "order", {}},
              {"handles.cost", cost, "binding", {}},
              {"handles.lane_slowdown",
               "a different image in each lane over the same in all",
               "objects",
               {}}});
  return all;
}

/// Three digits are all that the intervals support.
std::string cell_of(const Estimate& estimate, std::vector<std::string>& reasons) {
  if (estimate.status != Status::ok)
    return fmt::format("[{}]", 1 + enlist(reasons, estimate.reason));
  const double value = std::get<double>(estimate.value);
  return value < 100 ? fmt::format("{:#.3g}", value) : fmt::format("{:.0f}", value);
}

Sheet lay_out(const Layout& layout, const std::vector<Estimate>& estimates) {
  Sheet sheet{layout.name, layout.cells + ", by " + layout.across, {{}}, {}};
  std::vector<std::string> keys;
  for (const auto& given : estimates.front().given) {
    const std::string& key = given.first;
    if (key == layout.across || label(layout.fixed, key) != Value{}) continue;
    const bool common = std::ranges::all_of(
        estimates, [&](const Estimate& e) { return label(e.given, key) == given.second; });
    if (common) sheet.title += "; " + key + " " + label_text(key, given.second);
    if (!common) keys.push_back(key);
  }
  std::vector<Value> columns;
  for (const Estimate& estimate : estimates) {
    const Value value = label(estimate.given, layout.across);
    if (std::ranges::count(columns, value) == 0) columns.push_back(value);
  }
  if (std::holds_alternative<double>(columns.front())) std::ranges::sort(columns);
  sheet.table.front() = keys;
  for (const Value& column : columns)
    sheet.table.front().push_back(label_text(layout.across, column));

  std::map<std::vector<std::string>, std::size_t> rows;
  for (const Estimate& estimate : estimates) {
    std::vector<std::string> heading;
    heading.reserve(keys.size());
    for (const std::string& key : keys)
      heading.push_back(label_text(key, label(estimate.given, key)));
    const auto [row, is_new] = rows.try_emplace(heading, sheet.table.size());
    if (is_new) sheet.table.emplace_back(heading).resize(keys.size() + columns.size());
    const auto column = std::ranges::find(columns, label(estimate.given, layout.across));
    sheet.table[row->second][keys.size() + static_cast<std::size_t>(column - columns.begin())] =
        cell_of(estimate, sheet.reasons);
  }
  return sheet;
}

}  // namespace

std::vector<Sheet> take_sheets(std::vector<Estimate>& estimates) {
  std::vector<Sheet> sheets;
  for (const Layout& layout : layouts()) {
    const auto taken = std::ranges::stable_partition(
        estimates, [&](const Estimate& e) { return !matches(e, layout.name, layout.fixed); });
    if (!taken.empty()) sheets.push_back(lay_out(layout, {taken.begin(), taken.end()}));
    estimates.erase(taken.begin(), taken.end());
  }
  return sheets;
}

std::string sheet_text(const Sheet& sheet) {
  return "\n" + sheet.name + ": " + sheet.title + "\n" + render(sheet.table) +
         footnotes(sheet.reasons);
}

}  // namespace texprobe::report
