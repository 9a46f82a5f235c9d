#include <algorithm>
#include <cmath>
#include <numeric>

#include "probes/warp/warp.hpp"

namespace texprobe::warp {

namespace {

/// The table lists, and the chart draws, this many of the dearest warps.
constexpr std::size_t most_shown_warps = 8;

std::string change_text(const Estimate& changed) {
  const auto detail = [&](const char* name) { return label(changed.details, name); };
  if (detail("pitch_texels") != Value{})
    return "With rows " + value_text(detail("pitch_texels")) + " texels apart,";
  if (const Value sorting = detail("sorting"); sorting != Value{}) {
    return sorting == Value{name_of(Sorting::morton)}
               ? "With each warp's reads sorted into Morton order,"
               : "With each warp's reads sorted by " + value_text(sorting) + ",";
  }
  return "With the same reads dealt to the lanes in another order,";
}

/// How a kernel gets the order of the lanes that `reordered` was timed in.
Sheet order_sheet(const Estimate& reordered) {
  const auto terms = split(value_text(label(reordered.details, "formula")), " | ");
  return {
      .name = "",
      .title = fmt::format(
          "In the cheaper order from {} on {}, lanes 0 to 31 take over the reads of lanes {}. To "
          "get it, work out a thread's position from `source` in place of `lane`, its number "
          "within the warp:",
          level_text(key::level.of(reordered)), way_text(reordered),
          joined(split(value_text(label(reordered.details, "lanes")), " "))),
      .table = {},
      .verbatim = "  unsigned source = " + joined(terms, {}, "\n                  | ") + ";\n"};
}

/// What the order of `changed` is to a kernel, if it is a known one.
std::string morton_remark(const Estimate& changed) {
  const Value tile = label(changed.details, "morton_tile");
  if (tile == Value{}) return "";
  return fmt::format("If the lanes now fill a tile of {}x{} row by row, that is Morton order. ",
                     std::get<Coord>(tile)[0], std::get<Coord>(tile)[1]);
}

std::string paragraph_on(const Estimate& mean, const Findings& findings) {
  const std::string where =
      fmt::format("From {} on {}", level_text(key::level.of(mean)), way_text(mean));
  if (mean.status != Status::ok) return fmt::format("{}, the cost is {}.", where, stated(mean));
  const Picked costs = pick(findings, warp_cost, mean.given);
  const auto [low, high] =
      std::ranges::minmax(costs, {}, [](const Estimate* e) { return number_in(e->value); });
  std::string text =
      costs.size() == 1 ? fmt::format("{}, the warp's fetch takes {}", where, stated(mean))
                        : fmt::format("{}, the {} warps take {} a fetch on average, from {} to {}",
                                      where, costs.size(), stated(mean), brief(*low), brief(*high));
  const Labels way = without(mean.given, key::level.name);
  const Estimate* const floor = ok_estimate(findings, warp_floor, way);
  text += floor == nullptr || key::level.of(mean) != Level::l1
              ? ". "
              : ", where " + brief(*floor) + " is the least. ";
  if (high->details.empty()) {
    const Estimate* const lack =
        typical(pick(findings, floor == nullptr ? warp_group : warp_l2_error, way));
    return text + "No rule explains that" +
           (lack == nullptr || lack->reason.empty() ? "." : ", because " + lack->reason + ".");
  }
  Picked cheaper = pick(findings, warp_reordered_cost, mean.given);
  append(cheaper, pick(findings, warp_padded_cost, mean.given));
  for (const Estimate* const changed : cheaper) {
    text += fmt::format("{} a fetch takes {}, which saves {:.0f}%. ", change_text(*changed),
                        stated(*changed), 100 * number_in(label(changed->details, "saving"))) +
            morton_remark(*changed);
  }
  if (cheaper.empty() && floor != nullptr && number_in(mean.low) > number_in(floor->high) + 0.5)
    text +=
        fmt::format("No order of the lanes that was tried saves {:.0f}%.", 100 * notable_saving);
  return text;
}

/// The numbers of the dearest warps that have a cost.
std::vector<std::size_t> dearest_in(const TimedTrace& trace) {
  std::vector<std::size_t> numbers(trace.warps.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  std::erase_if(numbers, [&](std::size_t i) { return trace.costs[i].status != Status::ok; });
  std::ranges::stable_sort(numbers, std::greater{}, [&](std::size_t i) {
    return std::round(number_in(trace.costs[i].value));
  });
  numbers.resize(std::min(numbers.size(), most_shown_warps));
  return numbers;
}

/// Whether the rule predicts what was measured, to within half a cycle from L1, or else a quarter.
bool rule_explains(const Estimate& cost) {
  const Value by_rule = label(cost.details, "rule_cycles");
  const double cycles = number_in(cost.value);
  const double share = key::level.of(cost) == Level::l1 ? 0.02 : 0.25;
  return by_rule != Value{} &&
         std::abs(number_in(by_rule) - cycles) <= std::max(0.5, share * cycles);
}

std::string warp_title(const Estimate& cost) {
  return fmt::format("Warp {} takes {} from {} on {}", warp_key.of(cost), stated(cost),
                     level_text(key::level.of(cost)), way_text(cost));
}

Sheet dearest_sheet(const TimedTrace& trace, const std::vector<std::size_t>& dearest) {
  Table table{{"warp", "cycles", "by the rule", "limit"}};
  for (const std::size_t i : dearest) {
    const Estimate& cost = trace.costs[i];
    table.push_back({std::to_string(i), brief(cost), value_text(label(cost.details, "rule_cycles")),
                     rule_explains(cost) ? value_text(label(cost.details, "limit")) : ""});
  }
  return {"",
          dearest.size() == trace.warps.size() ? "The warps, dearest first"
                                               : "The dearest warps; --raw and --csv give all",
          without_empty_columns(table)};
}

Rows lane_rows(const WarpRule& rule, const Placings& e, const Placing& warp) {
  const Placing read = as_read_by(warp, e.path, e.extent);
  const std::vector<LaneGroup> groups = schedule_of(rule, read);
  const Banks* const tags = rule.banks(BankKind::tags);
  Rows rows;
  for (std::uint32_t lane = 0; lane < warp_lanes && !groups.empty(); ++lane) {
    const auto has_lane = [&](LaneSet lanes) { return (lanes >> lane & 1U) != 0; };
    const auto group = std::ranges::find_if(groups, has_lane, &LaneGroup::lanes);
    const auto& [x, y, z] = warp[lane].texel;
    rows.push_back({1.0 * lane, 1.0 * x, 1.0 * y, 1.0 * z,
                    static_cast<double>(group - groups.begin()),
                    static_cast<double>(group->cycles.size()),
                    tags == nullptr ? 0.0 : tags->bank_of(read[lane].texel),
                    has_lane(conflicting_lanes(groups)) ? "yes" : "no"});
  }
  return rows;
}

}  // namespace

std::string trace_answer(const Findings& findings) {
  const Picked means = pick(findings, warp_mean_cost);
  const auto filtered = pick(findings, warp_mean_cost, {key::filter(Filter::linear)}).size();
  const char* const caveat =
      "\nThose without the filter read one texel for each lane. To interpolate, they would need "
      "several such fetches.";
  return joined(
             means, [&](const Estimate* mean) { return paragraph_on(*mean, findings); }, "\n") +
         (filtered > 0 && filtered < means.size() ? caveat : "");
}

std::vector<Sheet> trace_sheets(const Results& results) {
  const FoundRules rules = found_rules(*results.indexed);
  std::vector<Sheet> sheets;
  for (const Estimate* const reordered : pick(results.findings, warp_reordered_cost))
    if (label(reordered->details, "formula") != Value{}) sheets.push_back(order_sheet(*reordered));
  for (const TimedTrace& trace : timed_traces(*results.indexed, rules)) {
    const std::vector<std::size_t> dearest = dearest_in(trace);
    if (!trace.is_as_given() || dearest.empty()) continue;
    const Estimate& cost = trace.costs[dearest.front()];
    if (rule_explains(cost)) {
      const FoundRule& found = rules.at(way_of(trace.experiment));
      const Placing& warp = trace.warps[dearest.front()];
      sheets.push_back(drawing_of(found, trace.experiment, warp));
      sheets.back().title = warp_title(cost) + ". " + explanation_of(found, trace.experiment, warp);
    } else if (!cost.details.empty()) {
      sheets.push_back(
          {"",
           fmt::format("{}. The rule gives {}, so it does not explain this warp.", warp_title(cost),
                       value_text(label(cost.details, "rule_cycles"))),
           {}});
    }
    if (dearest.size() > 1) sheets.push_back(dearest_sheet(trace, dearest));
  }
  return sheets;
}

Chart lanes_chart(const Results& results) {
  Chart chart{"lanes", {"lane", "x", "y", "z", "group", "group_cycles", "tag_bank", "conflict"}};
  const FoundRules rules = found_rules(*results.indexed);
  for (const TimedTrace& trace : timed_traces(*results.indexed, rules)) {
    const Placings& e = trace.experiment;
    for (const std::size_t i : dearest_in(trace)) {
      if (!trace.is_as_given() || !rule_explains(trace.costs[i])) continue;
      Panel& panel = chart.panel(warp_title(trace.costs[i]), trace.costs[i].given);
      if (!results.recording.requests.empty())
        panel.command = command_of(results.recording.requests.back());
      panel.data = lane_rows(rules.at(way_of(e)).hits->rule, e, trace.warps[i]);
    }
  }
  return chart;
}

}  // namespace texprobe::warp
