#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <tuple>

#include "runs.hpp"
#include "shapes.hpp"
#include "statistics.hpp"
#include "terminal.hpp"
#include "texprobe/analysis.hpp"
#include "texprobe/units.hpp"
#include "text.hpp"

namespace texprobe::report {
namespace {

using analysis::Subject;

/// A longer curve is thinned to about this many rows. The CSV has them all.
constexpr std::size_t most_rows = 28;

/// Beyond this many figures the terminal shows only the table of estimates.
constexpr std::size_t most_figures = 8;

std::string title_of(const Subject& subject) {
  return fmt::format("{}, {}-byte texels", name_of(subject.path), subject.texel_bytes);
}

/// Mean latency against footprint. Thinning keeps the rows at which something changes.
std::string curve_figure(std::vector<Point> points) {
  std::ranges::stable_sort(points, {}, &Point::footprint_bytes);
  const auto [least, most] = std::ranges::minmax(points, {}, &Point::mean_cycles);
  const auto octaves = [](const Point& from, const Point& to) {
    return std::log2(static_cast<double>(to.footprint_bytes) /
                     static_cast<double>(from.footprint_bytes));
  };
  const double cycles_step = (most.mean_cycles - least.mean_cycles) / (most_rows / 2.0);
  const double octave_step = octaves(points.front(), points.back()) / (most_rows / 2.0);
  const auto clean = [](const Point& point) { return point.miss_share == 0.0; };
  const auto last_clean = std::ranges::find_if(points | std::views::reverse, clean);
  Table table{{"footprint", "misses", "cycles", ""}};
  const Point* shown = nullptr;
  for (const Point& point : points) {
    const bool notable =
        shown == nullptr || &point == &points.back() ||
        (last_clean != points.rend() && (&point == &*last_clean || shown == &*last_clean)) ||
        std::abs(point.mean_cycles - shown->mean_cycles) > cycles_step ||
        octaves(*shown, point) > octave_step;
    if (points.size() > most_rows && !notable) continue;
    shown = &point;
    table.push_back({format_bytes(point.footprint_bytes),
                     point.miss_share ? fmt::format("{:.1f}%", 100 * *point.miss_share) : "",
                     fmt::format("{:.1f}", point.mean_cycles),
                     bar(point.mean_cycles, most.mean_cycles)});
  }
  return render(table);
}

/// The bulk of each level's fetches, in up to a few bins.
std::string histogram_figure(const Recording& recording, const std::vector<Point>& points) {
  constexpr std::uint32_t bins = 6;
  Table table{{"level", "cycles with timer", "fetches", ""}};
  for (const Point& point : points) {
    const Run& run = recording.runs[point.index];
    const Histogram fetches = pooled(run.measurement);
    const std::uint32_t from = analysis::quantile(fetches, 0.01);
    const std::uint32_t to = analysis::quantile(fetches, 0.99);
    const std::uint32_t width = 1 + ((to - from) / bins);
    Histogram coarse;
    for (const auto& [cycles, count] : fetches)
      coarse[(std::clamp(cycles, from, to) - from) / width] += count;
    for (const auto& [bin, count] : coarse) {
      const std::uint32_t start = from + (bin * width);
      table.push_back(
          {bin == 0 ? name_of(run.experiment.level) : "",
           width == 1 ? std::to_string(start) : fmt::format("{} to {}", start, start + width - 1),
           std::to_string(count),
           bar(static_cast<double>(count), static_cast<double>(point.fetches))});
    }
  }
  return render(table);
}

std::string map_figure(const Recording& recording, const Subject& subject) {
  const std::optional<analysis::SectorMap> map = analysis::sector_map(recording, subject);
  if (!map) return "";
  std::string text = "  O fetched cold, # then a hit, . a miss; x across, y down";
  text += map->box[2] > 1 ? ", z side by side\n" : "\n";
  for (std::uint32_t y = 0; y < map->box[1]; ++y) {
    for (std::uint32_t z = 0; z < map->box[2]; ++z) {
      text += "  ";
      for (std::uint32_t x = 0; x < map->box[0]; ++x) {
        const char mark = map->hits[map->index_of({x, y, z})] ? '#' : '.';
        text += x + y + z == 0 ? 'O' : mark;
      }
    }
    text += "\n";
  }
  return text;
}

std::string cost_figure(const Recording& recording, std::vector<Point> points) {
  std::ranges::stable_sort(points, {}, [&](const Point& point) {
    const Experiment& e = recording.runs[point.index].experiment;
    return std::tuple{e.spread, e.warps};
  });
  const double most = std::ranges::max(points, {}, &Point::cost_cycles).cost_cycles.value_or(0);
  Table table{{"spread", "warps", "warp's latency", "SM's cost", "(cycles)"}};
  for (const Point& point : points) {
    const Experiment& e = recording.runs[point.index].experiment;
    const double cost = point.cost_cycles.value_or(0);
    table.push_back({std::to_string(e.spread), std::to_string(e.warps),
                     fmt::format("{:.0f}", point.mean_cycles), fmt::format("{:.1f}", cost),
                     bar(cost, most)});
  }
  return render(table);
}

/// Runs with the same title are drawn together.
std::string title_of(const Run& run) {
  const Experiment& e = run.experiment;
  std::string title = title_of(Subject{e.path, e.texel_bytes});
  if (run.sweep == Sweep::latency || run.sweep == Sweep::sector_map) return title;
  title += ", carve-out " + format_bytes(run.measurement.carveout_bytes);
  if (e.spread == 0) {
    return title + fmt::format(", {} walk, stride {}", name_of(e.walk), format_shape(e.stride)) +
           (e.flat ? ", one slice" : "") + (e.warps > 1 ? fmt::format(", {} warps", e.warps) : "");
  }
  title += fmt::format(", {} in {}, along {}", format_bytes(e.footprint_bytes), name_of(e.level),
                       name_of(e.axis));
  return run.sweep == Sweep::spread ? title + fmt::format(", {} warps", e.warps)
                                    : title + fmt::format(", spread {}", e.spread);
}

std::string draw(const Recording& recording, const std::vector<Point>& points) {
  const Run& run = recording.runs[points.front().index];
  if (run.sweep == Sweep::latency) return histogram_figure(recording, points);
  if (run.sweep == Sweep::sector_map)
    return map_figure(recording, {run.experiment.path, run.experiment.texel_bytes});
  return run.experiment.spread == 0 ? curve_figure(points) : cost_figure(recording, points);
}

}  // namespace

std::string figure_text(const Recording& recording, Sweep sweep) {
  if (sweep == Sweep::classic) return "";
  std::vector<std::pair<std::string, std::vector<Point>>> figures;
  for (const Point& point : tabulate(recording)) {
    const Run& run = recording.runs.at(point.index);
    if (run.sweep != sweep || point.disturbed || !is_chase(run.experiment)) continue;
    const std::string title = title_of(run);
    auto figure = std::ranges::find(figures, title, [](const auto& known) { return known.first; });
    if (figure == figures.end()) figure = figures.insert(figure, {title, {}});
    figure->second.push_back(point);
  }
  // A lone contiguous warp beside longer sweeps is only their yardstick.
  if (sweep == Sweep::spread &&
      std::ranges::any_of(figures, [](const auto& f) { return f.second.size() > 1; })) {
    std::erase_if(figures, [](const auto& figure) { return figure.second.size() == 1; });
  }
  if (figures.size() > most_figures)
    return fmt::format("\n{} figures are not drawn; --csv has their points.\n", figures.size());
  std::string text;
  for (const auto& [title, points] : figures) text += "\n" + title + "\n" + draw(recording, points);
  return text;
}

std::string curve_text(const Recording& recording) {
  return recording.curve.empty() ? "" : "\n" + curve_figure(tabulate(recording));
}

}  // namespace texprobe::report
