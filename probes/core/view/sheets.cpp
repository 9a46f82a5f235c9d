#include "probes/core/view/sheets.hpp"

#include <algorithm>
#include <map>

namespace texprobe {
namespace {

/// The cross-checks worth a column. The JSON has all the details.
std::string check_text(const Estimate& estimate) {
  const Value chain = label(estimate.details, "chain_cycles");
  if (chain == Value{}) return "";
  return fmt::format("chain {}, timer {}", value_text(chain),
                     value_text(label(estimate.details, "timer_cycles")));
}

std::string cell_of(const Estimate& estimate, std::vector<std::string>& reasons) {
  if (estimate.status == Status::ok) return brief(estimate);
  return fmt::format("[{}]", 1 + find_or_add(reasons, estimate.reason));
}

Sheet lay_out(const Pivot& pivot, const Estimates& estimates) {
  Sheet sheet{std::string{pivot.name}, pivot.cells + ", by " + pivot.across, {{}}, {}};
  std::vector<std::string> keys;
  for (const auto& given : estimates.front().given) {
    const std::string& key = given.first;
    if (key == pivot.across || label(pivot.fixed, key) != Value{}) continue;
    const bool common = std::ranges::all_of(
        estimates, [&](const Estimate& e) { return label(e.given, key) == given.second; });
    if (common) sheet.title += "; " + key + " " + label_text(key, given.second);
    if (!common) keys.push_back(key);
  }
  std::vector<Value> columns;
  for (const Estimate& e : estimates) find_or_add(columns, label(e.given, pivot.across));
  if (std::holds_alternative<double>(columns.front())) std::ranges::sort(columns);
  sheet.table.front() = keys;
  for (const Value& column : columns)
    sheet.table.front().push_back(label_text(pivot.across, column));

  std::map<std::vector<std::string>, std::size_t> rows;
  for (const Estimate& estimate : estimates) {
    std::vector<std::string> heading;
    heading.reserve(keys.size());
    for (const std::string& key : keys)
      heading.push_back(label_text(key, label(estimate.given, key)));
    const auto [row, is_new] = rows.try_emplace(heading, sheet.table.size());
    if (is_new) sheet.table.emplace_back(heading).resize(keys.size() + columns.size());
    const auto column = std::ranges::find(columns, label(estimate.given, pivot.across));
    sheet.table[row->second][keys.size() + static_cast<std::size_t>(column - columns.begin())] =
        cell_of(estimate, sheet.reasons);
  }
  return sheet;
}

}  // namespace

Sheet estimates_sheet(const Estimates& estimates) {
  std::vector<std::string> keys;
  for (const Estimate& estimate : estimates)
    for (const auto& [key, value] : estimate.given) find_or_add(keys, key);
  // What all the estimates have in common is said once.
  Labels common;
  std::erase_if(keys, [&](const std::string& key) {
    const Value first = label(estimates.front().given, key);
    if (std::ranges::any_of(estimates,
                            [&](const Estimate& e) { return label(e.given, key) != first; }))
      return false;
    common.emplace_back(key, first);
    return true;
  });

  Table table{{"estimate"}};
  table.front().insert(table.front().end(), keys.begin(), keys.end());
  table.front().insert(table.front().end(), {"value", "95% interval", "checked by", "why"});
  std::vector<std::string> reasons;
  for (const Estimate& estimate : estimates) {
    std::vector<std::string>& row = table.emplace_back(1, estimate.name);
    for (const std::string& key : keys) row.push_back(label_text(key, label(estimate.given, key)));
    row.insert(row.end(), {value_with_unit(estimate), interval_text(estimate), check_text(estimate),
                           estimate.status == Status::ok ? "" : cell_of(estimate, reasons)});
  }
  return {"", common.empty() ? "" : "For " + conditions_text(common), table, reasons};
}

std::vector<Sheet> sheets_by_name(const Estimates& estimates) {
  std::vector<std::string> names;
  std::map<std::size_t, Estimates> groups;
  for (const Estimate& e : estimates) groups[find_or_add(names, e.name)].push_back(e);
  std::vector<Sheet> sheets;
  sheets.reserve(names.size());
  for (const auto& [i, group] : groups) sheets.emplace_back(estimates_sheet(group)).name = names[i];
  return sheets;
}

std::vector<Sheet> take_sheets(const std::vector<Pivot>& pivots, Estimates& estimates) {
  std::vector<Sheet> sheets;
  for (const Pivot& pivot : pivots) {
    const auto taken = std::ranges::stable_partition(estimates, [&](const Estimate& e) {
      return !matches(e, pivot.name, pivot.fixed) ||
             (!pivot.needs.empty() && label(e.given, pivot.needs) == Value{});
    });
    if (!taken.empty()) sheets.push_back(lay_out(pivot, {taken.begin(), taken.end()}));
    estimates.erase(taken.begin(), taken.end());
  }
  return sheets;
}

void add_summary_row(Table& table, std::vector<std::string> cells, const Findings& findings,
                     const std::vector<std::pair<std::string_view, Labels>>& wanted) {
  bool any = false;
  for (const auto& [name, given] : wanted) {
    const Picked found = pick(findings, name, given);
    cells.push_back(found.empty() ? "" : brief(*found.front()));
    any = any || !found.empty();
  }
  if (any) table.push_back(cells);
}

}  // namespace texprobe
