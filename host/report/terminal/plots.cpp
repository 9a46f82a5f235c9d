#include "results_text.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "settings.hpp"
#include "text/text.hpp"

namespace texprobe::report {
namespace {

/// A longer curve is thinned to about this many rows. The CSV has them all.
constexpr std::size_t most_plotted_rows = 28;

/// Beyond this many plots the terminal shows only the table of estimates.
constexpr std::size_t most_plots = 8;

/// Whether an estimate called `name`, with `given`, rests on `point` and has the value `place`.
bool is_answer(const Results& results, std::string_view name, const Point& point,
               std::uint64_t place, const Labels& given = {}) {
  return std::ranges::any_of(pick_ok(results.findings, name, given), [&](const Estimate* e) {
    return e->value == Value{static_cast<double>(place)} &&
           std::ranges::binary_search(e->evidence, point.index);
  });
}

std::string capacity_at(const Results& results, const Point& point) {
  const std::vector<Run>& runs = results.recording.runs;
  const Labels on = runs.empty() ? Labels{} : Labels{key::path(runs[point.index].experiment.path)};
  if (is_answer(results, quantity::l1_capacity, point, point.footprint_bytes, on))
    return "L1 capacity";
  if (is_answer(results, quantity::l2_capacity, point, point.footprint_bytes)) return "L2 capacity";
  return is_answer(results, quantity::plateau_end, point, point.footprint_bytes) ? "plateau ends"
                                                                                 : "";
}

/// Thinning keeps the rows at which something changes.
void plot_latencies(Terminal& terminal, const Results& results, std::vector<Point> points) {
  std::ranges::stable_sort(points, {}, &Point::footprint_bytes);
  const auto [least, most] = std::ranges::minmax(points, {}, &Point::mean_cycles);
  const auto octaves = [](const Point& from, const Point& to) {
    return std::log2(static_cast<double>(to.footprint_bytes) /
                     static_cast<double>(from.footprint_bytes));
  };
  const double cycles_step = (most.mean_cycles - least.mean_cycles) / (most_plotted_rows / 2.0);
  const double octave_step = octaves(points.front(), points.back()) / (most_plotted_rows / 2.0);
  Table table{{"footprint", "misses", "cycles"}};
  std::vector<Bar> bars;
  const Point* shown = nullptr;
  for (const Point& point : points) {
    const std::string mark = capacity_at(results, point);
    const bool after_mark = shown != nullptr && !bars.back().mark.empty();
    if (after_mark && point.footprint_bytes == shown->footprint_bytes) continue;
    const bool notable = shown == nullptr || &point == &points.back() || !mark.empty() ||
                         after_mark ||
                         std::abs(point.mean_cycles - shown->mean_cycles) > cycles_step ||
                         octaves(*shown, point) > octave_step;
    if (points.size() > most_plotted_rows && !notable) continue;
    shown = &point;
    table.push_back({format_bytes(point.footprint_bytes),
                     point.miss_share ? fmt::format("{:.1f}%", 100 * *point.miss_share) : "",
                     fmt::format("{:.1f}", point.mean_cycles)});
    bars.push_back({point.mean_cycles, mark});
  }
  terminal.table(table, 1, bars);
}

void plot_costs(Terminal& terminal, const Results& results, std::vector<Point> points) {
  const std::vector<Run>& runs = results.recording.runs;
  std::ranges::stable_sort(points, {}, [&](const Point& point) {
    return std::tuple{runs[point.index].experiment.spread, runs[point.index].experiment.warps};
  });
  Table table{{"spread", "warps", "warp's wait", "SM's cost, cycles"}};
  std::vector<Bar> bars;
  for (const Point& point : points) {
    const Experiment& e = runs[point.index].experiment;
    const double cost = point.cost_cycles.value_or(0);
    table.push_back({std::to_string(e.spread), std::to_string(e.warps),
                     fmt::format("{:.0f}", point.mean_cycles), fmt::format("{:.1f}", cost)});
    const bool edge = is_answer(
        results,
        e.workload.offset == 0 ? quantity::locality_window : quantity::locality_offset_window,
        point, e.spread, {key::axis(e.axis)});
    bars.push_back({cost, edge ? "window" : ""});
  }
  terminal.table(table, 1, bars);
}

/// Runs with the same title are drawn together.
std::string title_of(const Run& run) {
  const Experiment& e = run.experiment;
  std::string title = fmt::format("{}, {}-byte texels", name_of(e.path), e.texel_bytes);
  if (run.sweep == Sweep::latency || run.sweep == Sweep::sector_map || run.sweep == Sweep::tlb)
    return title;
  if (e.path == Path::shared) return title + ", " + conditions_text({key::warps(e.warps)});
  title += ", carve-out " + format_bytes(run.measurement.carveout_bytes);
  if (e.spread == 0)
    return title + fmt::format(", {} walk, stride {}", name_of(e.walk), format_shape(e.stride)) +
           (e.flat ? ", one slice" : "") + (e.warps > 1 ? fmt::format(", {} warps", e.warps) : "");
  title += fmt::format(", {} in {}, along {}", format_bytes(e.footprint_bytes), name_of(e.level),
                       name_of(e.axis));
  if (run.sweep != Sweep::spread && run.sweep != Sweep::offset)
    return title + fmt::format(", spread {}", e.spread);
  title += ", " + conditions_text({key::warps(e.warps)});
  return run.sweep == Sweep::spread ? title
                                    : title + ", offset " + value_text(setting::offset.value_in(e));
}

}  // namespace

Plots plots_of(Terminal& terminal, const Results& results, Sweep sweep) {
  Plots plots;
  for (const Point& point : results.points) {
    const Run& run = results.recording.runs.at(point.index);
    if (run.sweep != sweep || point.disturbed || !is_chase(run.experiment)) continue;
    const std::string title = title_of(run);
    auto plot = std::ranges::find(plots, title, &Plots::value_type::first);
    if (plot == plots.end()) plot = plots.insert(plot, {title, {}});
    plot->second.push_back(point);
  }
  // A lone contiguous warp beside longer sweeps is only their yardstick.
  const auto lone = [](const auto& plot) { return plot.second.size() == 1; };
  if (sweep == Sweep::spread && !std::ranges::all_of(plots, lone)) std::erase_if(plots, lone);
  // A sealed cache has no --csv to turn to.
  if (plots.size() <= most_plots || results.recording.source.sealed) return plots;
  terminal.heading(fmt::format("{} plots are not drawn; --csv has their points.", plots.size()));
  return {};
}

void plot_runs(Terminal& terminal, const Results& results, Sweep sweep) {
  for (const auto& [title, points] : plots_of(terminal, results, sweep)) {
    terminal.heading(title);
    const bool one_lane = results.recording.runs[points.front().index].experiment.spread == 0;
    (one_lane ? plot_latencies : plot_costs)(terminal, results, points);
  }
}

void plot_imported_curve(Terminal& terminal, const Results& results) {
  terminal.heading("");
  plot_latencies(terminal, results, results.points);
}

}  // namespace texprobe::report
