#include <map>
#include <numbers>
#include <set>

#include "probes/core/view/histograms.hpp"
#include "probes/spread/spread.hpp"

namespace texprobe::spread {
namespace {

/// Two histograms share the chart of an edge, and a report has a hundred of those.
constexpr std::uint32_t edge_bins = 40;

/// The locality windows of aligned warps, and then those of misaligned ones.
Picked all_windows(const Findings& findings) {
  Picked windows = pick(findings, locality_window);
  append(windows, pick(findings, locality_offset_window));
  return windows;
}

/// "{} along x, 64 along y and 8 along z": a pattern for the value of `window`, with those that
/// differ from it only in their axis.
std::string along_each_axis(const Findings& findings, const Estimate& window) {
  std::vector<std::string> parts{"{} along " + given_text(window, key::axis)};
  for (const Estimate* const e : pick(findings, window.name)) {
    if (e == &window || without(e->given, key::axis.name) != without(window.given, key::axis.name))
      continue;
    const std::string texels = e->status == Status::ok ? brief(*e) : stated(*e);
    parts.push_back((e->value == Value{} ? "an unknown number" : texels) + " along " +
                    given_text(*e, key::axis));
  }
  return joined_with_and(parts);
}

/// The narrowest of the windows of `misaligned` warps, which differ only in their offset.
std::string worst_offset_sentence(const Findings& findings, Picked misaligned,
                                  const std::string& limit) {
  if (std::ranges::any_of(misaligned, [](const Estimate* e) { return e->value != Value{}; }))
    std::erase_if(misaligned, [](const Estimate* e) { return e->value == Value{}; });
  const Estimate* const worst = std::ranges::min(misaligned, {}, &Estimate::value);
  const std::string offset = given_text(*worst, key::offset);
  const std::string warp =
      offset == "any" ? "warp that starts anywhere" : "warp at offset " + offset;
  std::string text =
      sentence({worst}, "The window of a " + warp,
               "A " + warp + " can spread over " + along_each_axis(findings, *worst) + limit);
  if (misaligned.size() == 1 || worst->value == Value{}) return text;
  return text + fmt::format("Of {} offsets, none was found to be worse along {}. ",
                            misaligned.size(), given_text(*worst, key::axis));
}

std::string spread_answer(const Findings& findings) {
  const Estimate* const shown = typical(all_windows(findings), usual_occupancy());
  if (shown == nullptr) return "";
  const std::string limit = " before a fetch costs " +
                            value_text(label(shown->details, "tolerance")) +
                            " times as much as one of 32 adjacent texels";
  const Picked aligned = pick(findings, locality_window, {key::axis(key::axis.of(*shown))});
  std::string answer;
  if (const Estimate* const window = typical(aligned, shown->given))
    answer = sentence(aligned, "The locality window",
                      "A warp can spread over " + along_each_axis(findings, *window) + limit,
                      shown->given);
  const Picked misaligned =
      pick(findings, locality_offset_window, without(shown->given, key::offset.name));
  if (!misaligned.empty())
    answer += worst_offset_sentence(findings, misaligned, answer.empty() ? limit : "");
  if (shown->value != Value{})
    answer += "This window assumes that the lanes lie in order along one axis. ";
  return answer;
}

std::string window_title(const Run& run) {
  const Chase& e = run.chase();
  return (is_uncached(e.path) ? subject_title(run) : placement_title(run)) + ", " +
         conditions_text({key::warps(e.warps)}) +
         (e.offset == 0 ? "" : ", offset " + value_text(run.experiment.value_of(key::offset.name)));
}

std::vector<Sheet> spread_sheets(const Results& results) {
  std::vector<Plot> aligned = plots_of(results, spread_sweep, window_title);
  // A lone contiguous warp beside longer sweeps is only their yardstick.
  const auto lone = [](const Plot& plot) { return plot.points.size() == 1; };
  if (!std::ranges::all_of(aligned, lone)) std::erase_if(aligned, lone);
  std::vector<Sheet> sheets = drawn(results, aligned, cost_plot);
  append(sheets, drawn(results, plots_of(results, offset_sweep, window_title), cost_plot));
  return sheets;
}

/// The run of a command that names one spread. The others are contiguous warps to compare it with.
std::optional<Point> lone_spread(const Results& results) {
  const Recording& recording = results.recording;
  const std::vector<Point> points = quiet_points(results, {spread_sweep});
  if (points.empty() ||
      std::ssize(points) != std::ranges::count(recording.runs, spread_sweep, &Run::sweep))
    return std::nullopt;
  const Point& named = *std::ranges::max_element(points, {}, [&](const Point& point) {
    const Chase& e = recording.runs[point.index].chase();
    return std::pair{e.spread != warp_lanes || e.axis != Axis::x, e.warps};
  });
  const bool one_axis = asks_for_one(recording, setting::axis) ||
                        axes_of(recording.runs[named.index].chase().path) == 1;
  if (!one_axis || !asks_for_one(recording, setting::spread) ||
      asks_for_one(recording, setting::offset))
    return std::nullopt;
  return named;
}

std::vector<Sheet> measurements(const Results& results) {
  if (const auto point = lone_spread(results)) return sheets_of_one(results, *point);
  // A lone warp costs the SM so much that, on its scale, the bars of many warps would all be alike.
  std::map<std::uint32_t, std::vector<Point>> by_warps;
  for (const Point& point : quiet_points(results, {spread_sweep, offset_sweep}))
    by_warps[results.recording.runs[point.index].chase().warps].push_back(point);
  if (by_warps.empty()) return {run_table(results, {})};
  std::vector<Sheet> sheets;
  for (const auto& [warps, points] : by_warps) {
    // One contiguous warp always runs, to show which level answers.
    if (warps > 1 || points.size() >= by_warps.rbegin()->second.size())
      sheets.push_back(run_table(results, points));
  }
  return sheets;
}

Highlight spread_highlight(const Findings& findings) {
  const Estimate* const shown = typical(all_windows(findings), usual_occupancy());
  if (shown == nullptr) return {};
  if (shown->value == Value{}) return {brief(*shown)};
  return {value_with_unit(*shown),
          {fmt::format(
              "That is {}, with {} on {}.{}", stated_with_interval(*shown),
              conditions_text({key::warps(key::warps.of(*shown))}), placement_text(*shown),
              key::offset.is_in(*shown) ? "" : " Each warp starts at a multiple of its spread.")}};
}

std::string arrays_or_pitched(const Findings& findings) {
  const Estimate* const array = ok_estimate(
      findings, locality_window,
      {key::path(Path::array2d), key::axis(Axis::y), key::level(Level::l2), key::warps(32)});
  if (array == nullptr) return "";
  Labels like = array->given;
  like.front() = key::path(Path::pitch2d);
  const Estimate* const pitched = ok_estimate(findings, locality_window, like);
  if (pitched == nullptr || !is_worthwhile(*array, *pitched)) return "";
  return fmt::format(
      "Use an array if warps read across rows. A warp stays cheap across {} rows there, and across "
      "{} in pitched memory.",
      brief(*array), brief(*pitched));
}

/// For each locality window that ends, the curve of the costs, and the histograms of two of its
/// runs.
Chart edge_chart(const Results& results) {
  Chart chart{"edge",
              {"warp", "from_cycles", "to_cycles", "fetches", "spread_texels"},
              {"spread_texels", "cost_cycles", "limit_cycles", "side", "histograms"},
              usual_occupancy(),
              placement_controls()};
  for (const Estimate* const window : all_windows(results.findings)) {
    const std::vector<RunRef> shown = narrow_and_wide(results.recording, *window);
    const Histogram both = pooled(Runs{.quiet = shown, .lost = {}});
    if (both.empty()) continue;
    const Bins bins{both, edge_bins};
    const double limit = cost_limit_of(*window);
    Panel& panel = chart.panel(conditions_text(window->given), window->given);
    for (const auto& [spread, ref] : runs_along(results.recording, *window)) {
      std::string side;
      std::string kept;
      if (std::ranges::count(shown, ref.index, &RunRef::index) > 0) {
        const Measurement& m = ref.measurement();
        side = fmt::format("{}: spread {}", ref.index == shown.front().index ? "narrow" : "wide",
                           spread);
        kept = has_each_warp(*ref.run) ? "each warp" : "only the sum";
        bins.add_rows(panel.data, "all", pooled(m), m.timer_cycles, {1.0 * spread});
        if (has_each_warp(*ref.run) && ref.chase().warps > 1)
          bins.add_warps(panel.data, m, {1.0 * spread});
      }
      panel.marks.push_back(
          {1.0 * spread, rounded(cost_in(ref), 2), rounded(limit, 2), side, kept});
    }
  }
  keep_to_size(chart);
  return chart;
}

Sheet spread_summary(const Findings& findings) {
  std::set<std::uint32_t> occupancies;
  for (const Estimate* const e : pick(findings, locality_window))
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
        append(wanted.emplace_back(locality_window, column).second,
               {key::path(path), key::axis(axis)});
      wanted.emplace_back(locality_offset_window,
                          Labels{key::path(path), key::axis(axis), key::level(Level::l2)});
      add_summary_row(table, {name_of(path), name_of(axis)}, findings, wanted);
    }
  }
  return {"", "The widest spread of a warp that stays cheap, in texels, by level and warps", table};
}

Chart spread_chart(const Results& results) {
  Chart chart{"spread",
              {"warps", "spread_texels", "cost_cycles", "times_contiguous", "cell_from", "cell_to"},
              {"warps", "spread_texels", "label"},
              usual_occupancy(),
              placement_controls()};
  std::erase(chart.controls, key::warps.name);
  for (const Estimate* const window : all_windows(results.findings)) {
    const double contiguous = number_in(label(window->details, "contiguous_cost_cycles"));
    if (contiguous <= 0) continue;
    Panel& panel = chart.panel(placement_text(*window), window->given);
    const Value warps = label(window->given, key::warps.name);
    const std::map<std::uint32_t, RunRef> costs = runs_along(results.recording, *window);
    double from = costs.empty() ? 0 : costs.begin()->first / std::numbers::sqrt2;
    for (auto cost = costs.begin(); cost != costs.end(); ++cost) {
      // A cell reaches halfway to its neighbours, on the chart's logarithmic scale.
      const auto next = std::next(cost);
      const double to =
          std::sqrt(1.0 * cost->first * (next == costs.end() ? 2.0 * cost->first : next->first));
      panel.data.push_back({warps, 1.0 * cost->first, rounded(cost_in(cost->second), 2),
                            rounded(cost_in(cost->second) / contiguous, 2), rounded(from, 1),
                            rounded(to, 1)});
      from = to;
    }
    if (window->value != Value{}) panel.marks.push_back({warps, window->value, brief(*window)});
  }
  return chart;
}

}  // namespace

View view() {
  return {.section = "Locality",
          .answer = spread_answer,
          .sheets = spread_sheets,
          .charts = {edge_chart, spread_chart},
          .summary = spread_summary,
          .highlight = spread_highlight,
          .recommendation = arrays_or_pitched,
          .measurements = measurements};
}

}  // namespace texprobe::spread
