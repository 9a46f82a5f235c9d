#include <numeric>

#include "probes/core/estimate/results.hpp"

namespace texprobe {

std::vector<Point> points_of(const IndexedRecording& recording) {
  std::vector<Point> points;
  for (const CurvePoint& row : recording.whole.curve) {
    Point& point = points.emplace_back();
    point.index = points.size() - 1;
    point.footprint_bytes = row.footprint_bytes;
    point.fetches = row.cycles.size();
    point.median_cycles = median(row.cycles);
    point.mean_cycles = std::accumulate(row.cycles.begin(), row.cycles.end(), 0.0) /
                        static_cast<double>(row.cycles.size());
  }

  for (const Run& run : recording.runs) {
    const Histogram fetches = pooled(run.measurement);
    Point& point = points.emplace_back();
    point.index = points.size() - 1;
    point.footprint_bytes = run.experiment->footprint_bytes;
    point.fetches = total(fetches);
    point.cost_cycles = cost_of(run.measurement);
    point.disturbed = !is_quiet(run);
    if (!run.measurement.launch_ns.empty()) point.launch_ns = median(clean_launches(run));
    if (point.fetches == 0) continue;
    point.median_cycles = quantile(fetches, 0.5) - run.measurement.timer_cycles;
    point.mean_cycles = trimmed_mean(fetches, 0) - run.measurement.timer_cycles;

    // A whole warp's hit can queue for longer than one lane's miss takes.
    if (run.chase().spread != 0 || run.chase().broken_timer) continue;
    if (const auto threshold = split_after(recording, subject_of(run)).cycles) {
      point.miss_share = static_cast<double>(count_above(fetches, *threshold)) /
                         static_cast<double>(point.fetches);
    }
  }
  return points;
}

std::vector<Point> tabulate(const Recording& recording) { return points_of(recording); }

}  // namespace texprobe
