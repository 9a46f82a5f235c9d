#include <algorithm>
#include <cmath>

#include "probes/core/view/plots.hpp"

namespace texprobe {
namespace {

/// A longer curve is thinned to about this many rows. The CSV has them all.
constexpr std::size_t most_plotted_rows = 28;

/// Beyond this many plots, only the estimates are shown.
constexpr std::size_t most_plots = 8;

/// More would hide no shape of a curve, and slow the page.
constexpr std::size_t most_curve_points = 1000;

std::string capacity_at(const Results& results, const Point& point) {
  const std::vector<Run>& runs = results.recording.runs;
  const Labels on = runs.empty() ? Labels{} : Labels{key::path(runs[point.index].experiment->path)};
  if (is_answer(results, quantity::l1_capacity, point, point.footprint_bytes, on))
    return "L1 capacity";
  if (is_answer(results, quantity::l2_capacity, point, point.footprint_bytes)) return "L2 capacity";
  return is_answer(results, quantity::plateau_end, point, point.footprint_bytes) ? "plateau ends"
                                                                                 : "";
}

}  // namespace

bool is_answer(const Results& results, std::string_view name, const Point& point,
               std::uint64_t place, const Labels& given) {
  return std::ranges::any_of(pick_ok(results.findings, name, given), [&](const Estimate* e) {
    return e->value == Value{static_cast<double>(place)} &&
           std::ranges::binary_search(e->evidence, point.index);
  });
}

std::string subject_title(const Run& run) { return conditions_text(labels_of(subject_of(run))); }

std::string walk_title(const Run& run) {
  const Chase& e = run.chase();
  return fmt::format("{}, carve-out {}, {} walk, stride {}", subject_title(run),
                     format_bytes(run.measurement.carveout_bytes), name_of(e.walk),
                     format_shape(e.stride)) +
         (e.flat ? ", one slice" : "") + (e.warps > 1 ? fmt::format(", {} warps", e.warps) : "");
}

std::vector<Point> quiet_points(const Results& results, const std::vector<Sweep>& sweeps) {
  std::vector<Point> points;
  for (std::size_t i = 0; i < results.recording.runs.size(); ++i)
    if (!results.points[i].disturbed &&
        std::ranges::count(sweeps, results.recording.runs[i].sweep) > 0)
      points.push_back(results.points[i]);
  return points;
}

std::vector<Plot> plots_of(const Results& results, Sweep sweep,
                           std::string (*title_of)(const Run&)) {
  std::vector<Plot> plots;
  for (const Point& point : quiet_points(results, {sweep})) {
    const std::string title = title_of(results.recording.runs[point.index]);
    auto plot = std::ranges::find(plots, title, &Plot::title);
    if (plot == plots.end()) plot = plots.insert(plot, {title, {}});
    plot->points.push_back(point);
  }
  return plots;
}

std::vector<Sheet> drawn(const Results& results, const std::vector<Plot>& plots, DrawPlot draw) {
  if (plots.size() > most_plots && !results.in_full)
    return {{"", fmt::format("{} plots are not drawn; --csv has their points.", plots.size()), {}}};
  std::vector<Sheet> sheets;
  sheets.reserve(plots.size());
  for (const auto& [title, points] : plots)
    sheets.emplace_back(draw(results, points)).title = title;
  return sheets;
}

/// Thinning keeps the rows at which something changes.
Sheet latency_plot(const Results& results, std::vector<Point> points) {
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
  return {"", "", table, {}, bars};
}

Chart latency_chart(const char* name, const Results& results, const std::vector<Point>& points,
                    const std::vector<std::pair<const char*, Quantity>>& edges) {
  Chart chart{name, {"footprint_kib", "mean_cycles"}, {"footprint_kib", "label"}};
  const Recording& recording = results.recording;
  const std::size_t every = 1 + (recording.curve.size() / most_curve_points);
  for (const Point& point : points) {
    if (point.index % every != 0 || point.mean_cycles <= 0) continue;
    const Labels subject =
        recording.runs.empty() ? Labels{} : labels_of(subject_of(recording.runs[point.index]));
    Panel& panel =
        chart.panel(subject.empty() ? "the imported curve" : conditions_text(subject), subject);
    panel.data.push_back({in_kib(point.footprint_bytes), rounded(point.mean_cycles, 1)});
    if (panel.data.size() > 1) continue;
    for (const auto& [text, kind] : edges) {
      for (const Estimate* const edge : pick_ok(results.findings, kind, subject)) {
        // Of the capacities beside several carve-outs, the walk met the first.
        if (!key::carveout.is_in(*edge) || edge == ok_estimate(results.findings, kind, subject))
          panel.marks.push_back({in_kib(number_in(edge->value)), text + brief(*edge)});
      }
    }
  }
  return chart;
}

}  // namespace texprobe
