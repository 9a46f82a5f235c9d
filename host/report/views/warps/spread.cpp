#include <map>
#include <numbers>
#include <set>

#include "statistics.hpp"
#include "views/histograms.hpp"

namespace texprobe::report {
namespace {

std::string spread_answer(const Findings& findings) {
  const Estimate* const shown = typical(all_windows(findings), usual_occupancy());
  if (shown == nullptr) return "";
  const Labels along{key::axis(key::axis.of(*shown))};
  const std::string limit =
      fmt::format("spread over {{}} along {} before a fetch costs {} times as much",
                  given_text(*shown, key::axis), value_text(label(shown->details, "tolerance")));
  std::string answer = sentence(pick(findings, quantity::locality_window, along),
                                "The locality window", "A warp can " + limit, shown->given);
  Labels like = shown->given;
  std::erase_if(like, [](const auto& one) { return one.first == key::offset.name; });
  const Picked misaligned = pick(findings, quantity::locality_offset_window, like);
  if (misaligned.size() > 1)
    return answer + range_sentence(misaligned, "The window of a misaligned warp");
  for (const Estimate* const window : misaligned) {
    const std::string offset = given_text(*window, key::offset);
    const std::string warp =
        offset == "any" ? "warp that starts anywhere" : "warp at offset " + offset;
    answer += sentence({window}, "The window of a " + warp,
                       "A " + warp + " can " + (answer.empty() ? limit : "spread over {}"));
  }
  return answer;
}

void plot_spreads(Terminal& terminal, const Results& results) {
  for (const Sweep sweep : {Sweep::spread, Sweep::offset}) plot_runs(terminal, results, sweep);
}

Sheet spread_summary(const Findings& findings) {
  std::set<std::uint32_t> occupancies;
  for (const Estimate* const e : pick(findings, quantity::locality_window))
    occupancies.insert(key::warps.of(*e));
  // The two highest occupancies are the ones at which kernels run.
  while (occupancies.size() > 2) occupancies.erase(occupancies.begin());
  Table table{{"path", "axis"}};
  std::vector<Labels> columns;
  for (const Level level : all_of<Level>()) {
    for (const std::uint32_t warps : occupancies) {
      table.front().push_back(fmt::format("{}, {}", level_text(level), warps));
      columns.push_back({key::level(level), key::warps(warps), key::texel_bytes(4)});
    }
  }
  table.front().emplace_back("L2, any start");
  for (const Path path : all_of<Path>()) {
    for (const Axis axis : all_of<Axis>()) {
      std::vector<std::pair<std::string_view, Labels>> wanted;
      for (const Labels& column : columns)
        append(wanted.emplace_back(quantity::locality_window, column).second,
               {key::path(path), key::axis(axis)});
      wanted.emplace_back(quantity::locality_offset_window,
                          Labels{key::path(path), key::axis(axis), key::level(Level::l2)});
      add_summary_row(table, {name_of(path), name_of(axis)}, findings, wanted);
    }
  }
  return {"", "The widest spread of a warp that stays cheap, in texels, by level and warps", table};
}

Chart spread_chart(const Results& results) {
  Chart chart{"spread", {}, placement_controls()};
  std::erase(chart.controls, key::warps.name);
  for (const Estimate* const window : all_windows(results.findings)) {
    const double contiguous = number_in(label(window->details, "contiguous_cost_cycles"));
    if (contiguous <= 0) continue;
    Panel& panel = chart.panel(placement_text(*window), window->given);
    const Value warps = label(window->given, key::warps.name);
    const std::map<std::uint32_t, Point> costs = points_along(results, *window);
    double from = costs.empty() ? 0 : costs.begin()->first / std::numbers::sqrt2;
    for (auto cost = costs.begin(); cost != costs.end(); ++cost) {
      // A cell reaches halfway to its neighbours, on the chart's logarithmic scale.
      const auto next = std::next(cost);
      const double to =
          std::sqrt(1.0 * cost->first * (next == costs.end() ? 2.0 * cost->first : next->first));
      panel.data.push_back({warps, 1.0 * cost->first,
                            analysis::rounded(*cost->second.cost_cycles, 2),
                            analysis::rounded(*cost->second.cost_cycles / contiguous, 2),
                            analysis::rounded(from, 1), analysis::rounded(to, 1)});
      from = to;
    }
    if (window->value != Value{}) panel.marks.push_back({warps, window->value, brief(*window)});
  }
  chart.show_first("in L2");
  chart.show_first("tex1d, 4-byte texels, 8 MiB in L2");
  return chart;
}

}  // namespace

View view_of(Parts<Probe::spread> /*parts*/) {
  return {.section = "Locality",
          .answer = spread_answer,
          .plot = plot_spreads,
          .charts = {edge_chart, spread_chart},
          .summary = spread_summary};
}

}  // namespace texprobe::report
