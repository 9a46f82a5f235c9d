#include "views/histograms.hpp"

#include <bit>

#include "settings.hpp"
#include "statistics.hpp"

namespace texprobe::report {
namespace {

constexpr std::uint32_t histogram_bins = 48;

/// Two histograms share the chart of an edge, and a report has a hundred of those.
constexpr std::uint32_t edge_bins = 24;

/// A GPU's hits all take the same time, and their one bar needs an axis around it.
constexpr double least_axis_cycles = 24;

/// About 1.5 MB of the page. The experiments beyond it are still in the recording.
constexpr std::size_t most_histogram_rows = 75'000;

/// Bins that hold the bulk of some fetches.
struct Bins {
  std::uint32_t from;
  std::uint32_t to;
  std::uint32_t width;

  // Above 255 cycles the recorder's own bins are a 32nd of an octave, and finer ones would be
  // combed.
  Bins(const Histogram& all, std::uint32_t count)
      : from{analysis::quantile(all, 0.005)},
        to{analysis::quantile(all, 0.995)},
        width{std::max(1 + ((to - from) / count), to < 256 ? 1 : std::bit_floor(to) / 32)} {}

  /// Adds a row for each bin of each warp, which ends with `more`.
  void add_rows(Rows& rows, const Measurement& m, const std::vector<Value>& more = {}) const {
    for (std::size_t warp = 0; warp < m.histograms.size(); ++warp) {
      Histogram bins;
      for (const auto& [cycles, count] : m.histograms[warp])
        bins[std::clamp(cycles, from, to) / width] += count;
      for (const auto& [bin, count] : bins) {
        const double start = analysis::rounded((1.0 * bin * width) - m.timer_cycles, 0);
        rows.push_back(
            {static_cast<double>(warp), start, start + width, static_cast<double>(count)});
        append(rows.back(), more);
      }
    }
  }
};

/// Empties the panels that do not fit the page, and says so.
void keep_to_size(Chart& chart) {
  std::size_t rows = 0;
  std::size_t dropped = 0;
  for (Panel& panel : chart.panels) {
    rows += panel.data.size();
    if (rows <= most_histogram_rows) continue;
    panel.data.clear();
    ++dropped;
  }
  if (dropped > 0)
    chart.note = fmt::format("To keep this file small, {} of {} experiments are not offered here.",
                             dropped, chart.panels.size());
}

/// The panel of `run`, as yet empty; nothing if the run only leads to another estimate.
std::optional<Panel> panel_for(const Run& run) {
  const Experiment e = as_granted(run);
  Labels given{key::path(e.path), key::texel_bytes(e.texel_bytes)};
  if (e.broken_timer) {
    append(given, {key::level(e.level), {"timer", "broken"}});
    return Panel{conditions_text(given), given, "latency --broken-timer"};
  }
  if (run.sweep == Sweep::latency) {
    given.push_back(key::level(e.level));
    return Panel{conditions_text(given) + ", one lane", given};
  }
  if (e.spread == 0 ? run.sweep != Sweep::custom : e.path == Path::shared) return std::nullopt;
  if (e.spread > 0) given.push_back(key::level(e.level));
  append(given,
         {key::warps(e.warps), key::footprint(e.footprint_bytes), key::carveout(e.carveout_bytes)});
  append(given, e.spread > 0 ? Labels{key::spread(e.spread), key::axis(e.axis)}
                             : Labels{key::walk(e.walk), key::stride(e.stride[0])});
  if (run.sweep == Sweep::offset) {
    given.emplace_back(key::offset.name, setting::offset.value_in(e));
    return Panel{conditions_text(given), given, "spread"};
  }
  return Panel{conditions_text(given), given, e.spread > 0 ? "occupancy" : ""};
}

}  // namespace

Chart histograms_chart(const Results& results) {
  Chart chart{"histograms", {}, placement_controls()};
  append(chart.controls, {key::walk.name, key::stride.name, "timer"});
  for (const Point& point : results.points) {
    if (results.recording.runs.empty()) break;
    const Run& run = results.recording.runs[point.index];
    const Measurement& m = run.measurement;
    if (point.disturbed || m.histograms.size() != run.experiment.warps || point.fetches == 0)
      continue;
    // A characterization keeps these warps apart only for the chart of the window's edge.
    const Experiment& e = run.experiment;
    if (results.recording.study == "characterize" && e.warps > 1 &&
        (e.spread != warp_lanes || e.axis != Axis::x || run.sweep == Sweep::offset))
      continue;
    std::optional<Panel> panel = panel_for(run);
    if (!panel || std::ranges::count(chart.panels, panel->label, &Panel::label) > 0) continue;
    panel->one_run = true;
    const Bins bins{pooled(m), histogram_bins};
    bins.add_rows(panel->data, m);
    const double middle = ((bins.from + bins.to) / 2.0) - m.timer_cycles;
    panel->marks = {{std::max(0.0, std::floor(middle - (least_axis_cycles / 2)))},
                    {std::ceil(middle + (least_axis_cycles / 2))}};
    chart.panels.push_back(std::move(*panel));
  }
  chart.show_first("l2, 8 warps");
  chart.show_first("tex1d, 4-byte texels, l2, 8 warps");
  keep_to_size(chart);
  return chart;
}

Chart edge_chart(const Results& results) {
  Chart chart{"edge", {}, placement_controls()};
  for (const Estimate* const window : all_windows(results.findings)) {
    if (window->high == Value{}) continue;
    const std::map<std::uint32_t, Point> points = points_along(results, *window);
    const auto inside = points.find(static_cast<std::uint32_t>(number_in(window->value)));
    const auto beyond = points.upper_bound(static_cast<std::uint32_t>(
        number_in(window->status == Status::ok ? window->value : window->high)));
    if (inside == points.end() || beyond == points.end()) continue;
    const auto measured = [&](const Point& p) -> const Measurement& {
      return results.recording.runs[p.index].measurement;
    };
    Histogram both = pooled(measured(inside->second));
    add_to(both, pooled(measured(beyond->second)));
    if (both.empty()) continue;
    const Bins bins{both, edge_bins};
    const double limit = number_in(label(window->details, "tolerance")) *
                         number_in(label(window->details, "contiguous_cost_cycles"));
    Panel& panel = chart.panel(conditions_text(window->given), window->given);
    for (const auto& [spread, point] : points) {
      std::string side;
      if (spread == inside->first) side = fmt::format("spread {}, inside", spread);
      if (spread == beyond->first) side = fmt::format("spread {}, beyond", spread);
      if (!side.empty()) bins.add_rows(panel.data, measured(point), {1.0 * spread});
      panel.marks.push_back({1.0 * spread, analysis::rounded(*point.cost_cycles, 2),
                             analysis::rounded(limit, 2), side});
    }
  }
  chart.show_first("32 warps, l2");
  chart.show_first("tex1d, 4-byte texels, axis x, 32 warps, l2");
  keep_to_size(chart);
  return chart;
}

}  // namespace texprobe::report
