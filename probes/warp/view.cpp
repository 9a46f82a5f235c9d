#include <algorithm>

#include "probes/warp/warp.hpp"

namespace texprobe::warp {

namespace {

/// "8x4 texels", or "1 texel".
std::string unit_text(const Estimate& banks) {
  const auto unit = std::get<Coord>(label(banks.details, "unit_texels"));
  std::string text = std::to_string(unit[0]);
  for (std::size_t axis = 1; axis < axes_in(unit); ++axis) text += "x" + std::to_string(unit[axis]);
  return text + (volume(unit) == 1 ? " texel" : " texels");
}

/// "one line (8x4 texels) from each of 4 tag banks"
std::string allowance_of(const Estimate& banks, const Estimate& group) {
  const BankKind kind = banks_key.of(banks);
  const Value lanes = label(banks.details, "lanes");
  return fmt::format("one {} ({}){}{}", unit_name(kind), unit_text(banks),
                     banks.value == Value{1.0}
                         ? ""
                         : fmt::format(" from each of {} {}s", brief(banks), bank_name(kind)),
                     number_in(lanes) < number_in(group.value)
                         ? " for every " + value_text(lanes) + " lanes"
                         : "");
}

/// The way to speak of, if there are several.
const Estimate* usual_group(const Findings& findings) {
  return typical(pick(findings, warp_group),
                 {key::path(Path::array2d), key::call(Call::plain), key::filter(Filter::point)});
}

std::string rule_answer(const Findings& findings) {
  const Estimate* const group = usual_group(findings);
  if (group == nullptr) return "";
  const Estimate* const floor = ok_estimate(findings, warp_floor, group->given);
  if (floor == nullptr)
    return fmt::format("The rule for a warp's cost on {} is {}. ", way_text(*group),
                       stated(*group));
  if (group->status != Status::ok)
    return fmt::format("On {}, a warp's fetch takes {} wherever its lanes read. ", way_text(*group),
                       stated(*floor));
  std::vector<std::string> allowances;
  for (const Estimate* const banks : pick(findings, warp_banks, group->given))
    allowances.push_back(allowance_of(*banks, *group));
  return fmt::format(
      "On {}, L1 serves {}. They are close if they need at most {}. A warp's fetch then takes {}, "
      "and each further line or word from one bank can add a cycle. ",
      way_text(*group),
      number_in(group->value) == warp_lanes
          ? "all 32 lanes of a warp together"
          : "a warp " + brief(*group) +
                " neighbouring lanes at a time, so only those need to read close together",
      joined(allowances, {}, ", and "), stated(*floor));
}

std::string warp_answer(const Findings& findings) {
  return pick(findings, warp_mean_cost).empty() ? rule_answer(findings) : trace_answer(findings);
}

Sheet rules_summary(const Findings& findings) {
  Table table{{"path", "bytes", "call", "filter", "group", "least cycles", "exact", "L2 error"}};
  for (const Estimate* const group : pick(findings, warp_group)) {
    add_summary_row(table,
                    {given_text(*group, key::path), given_text(*group, key::texel_bytes),
                     given_text(*group, key::call), given_text(*group, key::filter)},
                    findings,
                    {{warp_group, group->given},
                     {warp_floor, group->given},
                     {warp_accuracy, group->given},
                     {warp_l2_error, group->given}});
  }
  return {warp_group.name,
          "The lanes that are served as a group, a fetch's least cost, and how well the rule "
          "predicts fresh placings from L1 and L2",
          without_empty_columns(table)};
}

Sheet banks_sheet(const Findings& findings, const Estimate& group) {
  Table table{{"stage", "banks", "each serves", "to lanes", "bits of the bank's number"}};
  for (const Estimate* const banks : pick(findings, warp_banks, group.given)) {
    table.push_back({given_text(*banks, banks_key), brief(*banks), unit_text(*banks),
                     value_text(label(banks->details, "lanes")),
                     brief(*pick(findings, warp_bank_hash, banks->given).front())});
  }
  return {"", "The banks on " + way_text(group), table};
}

std::vector<Sheet> warp_sheets(const Results& results) {
  const Findings& findings = results.findings;
  if (!pick(findings, warp_mean_cost).empty()) return trace_sheets(results);
  std::vector<Sheet> sheets{rules_summary(findings)};
  for (const Estimate* const group : pick_ok(findings, warp_group))
    sheets.push_back(banks_sheet(findings, *group));
  return sheets;
}

/// Without a rule, the locality window is the best that is known.
std::string what_is_close(const Findings& findings) {
  return (usual_group(findings) == nullptr ? find_probe("spread")->view.answer
                                           : rule_answer)(findings);
}

std::string neighbours_together(const Findings& findings) {
  const Estimate* const group = usual_group(findings);
  if (group == nullptr || group->status != Status::ok || !pick(findings, warp_mean_cost).empty())
    return "";
  return fmt::format("Have each {} neighbouring lanes read neighbouring texels on {}.",
                     brief(*group), way_text(*group));
}

Highlight warp_highlight(const Findings& findings) {
  if (const Estimate* const mean = typical(pick(findings, warp_mean_cost)))
    return {value_with_unit(*mean)};
  const Estimate* const group = usual_group(findings);
  return {group == nullptr ? "" : value_with_unit(*group)};
}

/// A row for each placing that was timed. With a trace, those of the search are left out.
Table placings_table(const Recording& recording) {
  Table table{{"index", "kind", "path", "texel_bytes", "call", "filter", "level", "lane_bit",
               "bit_order", "sorting", "padding", "warp", "cost_cycles"}};
  const bool traced = std::ranges::count(recording.runs, traced_sweep, &Run::sweep) > 0;
  for (std::size_t index = 0; index < recording.runs.size(); ++index) {
    const auto& [sweep, experiment, m] = recording.runs[index];
    if (sweep != (traced ? traced_sweep : rule_sweep) || !experiment.is<Placings>() ||
        !is_quiet(recording.runs[index]))
      continue;
    std::vector<std::string> row{std::to_string(index), origin_of(recording.source)};
    while (row.size() + 2 < table.front().size())
      row.push_back(value_text(experiment.value_of(table.front()[row.size()])));
    for (std::size_t i = 0; i < m.costs.size(); ++i)
      append(table.emplace_back(row), {std::to_string(experiment.as<Placings>().first + i),
                                       fmt::format("{:.2f}", m.costs[i] / 100.0)});
  }
  return table;
}

std::string placings_to_csv(const Recording& recording) {
  return joined(
      placings_table(recording), [](const auto& row) { return joined(row, {}, ",") + "\n"; }, "");
}

std::vector<Sheet> each_placing(const Results& results) {
  const Table all = placings_table(results.recording);
  // The settings that never change are said once.
  Table table(all.size());
  std::vector<std::string> common;
  for (std::size_t column = 2; column < all.front().size(); ++column) {
    const auto differs = [&](const auto& row) { return row[column] != all.back()[column]; };
    if (column + 2 >= all.front().size() || std::any_of(all.begin() + 1, all.end(), differs)) {
      for (std::size_t row = 0; row < all.size(); ++row) table[row].push_back(all[row][column]);
    } else if (all.back()[column] != "0" && all.back()[column] != "none") {
      common.push_back(all.front()[column] + " " + all.back()[column]);
    }
  }
  return {{"", "Each placing, with " + joined(common), table}};
}

}  // namespace

std::string way_text(const Estimate& e) {
  Labels given = without(e.given, warp_key.name);
  std::erase(given, key::call(Call::plain));
  std::erase(given, key::filter(Filter::point));
  std::erase(given, key::texel_bytes(link_bytes));
  given = without(given, key::level.name);
  const std::string more = conditions_text(without(given, key::path.name));
  return given_text(e, key::path) + (more.empty() ? "" : " (" + more + ")");
}

View view() {
  return {.section = "Locality",
          .answer = warp_answer,
          .sheets = warp_sheets,
          .charts = {lanes_chart},
          .gist = what_is_close,
          .summary = rules_summary,
          .highlight = warp_highlight,
          .recommendation = neighbours_together,
          .measurements = each_placing,
          .csv = placings_to_csv,
          .shown_in_sheets = estimator().answers};
}

}  // namespace texprobe::warp
