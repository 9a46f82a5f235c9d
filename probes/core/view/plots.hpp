#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "probes/core/view/chart.hpp"
#include "probes/core/view/sheets.hpp"

/// Runs set out as tables, bars and charts.
namespace texprobe {

/// The runs that are drawn together, under their title.
struct Plot {
  std::string title;
  std::vector<Point> points;
};

/// "tex1d, 4-byte texels", and the same with the carve-out and the walk of one lane.
std::string subject_title(const Run& run);
std::string walk_title(const Run& run);

/// The quiet chases of `sweep`, in one plot for each title.
std::vector<Plot> plots_of(const Results& results, Sweep sweep,
                           std::string (*title_of)(const Run&));

using DrawPlot = Sheet (*)(const Results&, std::vector<Point>);

/// Each of `plots` as `draw` makes it. If there are too many, one line says so instead.
std::vector<Sheet> drawn(const Results& results, const std::vector<Plot>& plots, DrawPlot draw);

/// The latency at each footprint, as bars. A capacity that lies on one is marked there.
Sheet latency_plot(const Results& results, std::vector<Point> points);

/// The same as a chart, with a panel for each subject of `points`, or for an imported curve. It
/// marks each `ok` estimate of the `edges`, after the text that goes with it.
Chart latency_chart(const char* name, const Results& results, const std::vector<Point>& points,
                    const std::vector<std::pair<const char*, Quantity>>& edges);

/// Whether an estimate called `name`, with `given`, rests on `point` and has the value `place`.
bool is_answer(const Results& results, std::string_view name, const Point& point,
               std::uint64_t place, const Labels& given = {});

/// The quiet runs of `sweeps`.
std::vector<Point> quiet_points(const Results& results, const std::vector<Sweep>& sweeps);

/// The headings under which `run_table` gives a fetch's time.
inline constexpr std::array<std::string_view, 2> time_headings{"cycles", "warp's wait"};

/// A row for each of `points` with its settings and what it read, and no conclusions. The setting
/// that is `implied` by others gets no column.
Sheet run_table(const Results& results, std::vector<Point> points, std::string_view implied = {});

/// Whether the command that made `recording` gave `setting`, and no option a list or a range.
bool asks_for_one(const Recording& recording, const Setting& setting);

/// The row of one chase, and each warp's histogram.
std::vector<Sheet> sheets_of_one(const Results& results, const Point& point);

}  // namespace texprobe
