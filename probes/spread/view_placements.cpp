// What the views of warp-wide chases share.

#include <algorithm>
#include <tuple>

#include "probes/spread/spread.hpp"

namespace texprobe::spread {

std::vector<std::string> placement_controls() {
  return {key::path.name,      key::level.name,    key::warps.name,
          key::spread.name,    key::axis.name,     key::texel_bytes.name,
          key::footprint.name, key::carveout.name, key::offset.name};
}

std::string placement_text(const Estimate& e) {
  return fmt::format("{}, {} in {}, along {}, carve-out {}", conditions_text(subject_in(e)),
                     given_text(e, key::footprint), level_text(key::level.of(e)),
                     given_text(e, key::axis), given_text(e, key::carveout)) +
         (key::offset.is_in(e) ? ", offset " + given_text(e, key::offset) : "");
}

std::string placement_title(const Run& run) {
  const Chase& e = run.chase();
  return fmt::format("{}, carve-out {}, {} in {}, along {}", subject_title(run),
                     format_bytes(run.measurement.carveout_bytes), format_bytes(e.footprint_bytes),
                     name_of(e.level), name_of(e.axis));
}

Sheet cost_plot(const Results& results, std::vector<Point> points) {
  const std::vector<Run>& runs = results.recording.runs;
  std::ranges::stable_sort(points, {}, [&](const Point& point) {
    return std::tuple{runs[point.index].chase().spread, runs[point.index].chase().warps};
  });
  Table table{{"spread", "warps", "warp's wait", "SM's cost, cycles"}};
  std::vector<Bar> bars;
  for (const Point& point : points) {
    const Chase& e = runs[point.index].chase();
    const double cost = point.cost_cycles.value_or(0);
    table.push_back({std::to_string(e.spread), std::to_string(e.warps),
                     fmt::format("{:.0f}", point.mean_cycles), fmt::format("{:.1f}", cost)});
    const bool edge = is_answer(results, e.offset == 0 ? locality_window : locality_offset_window,
                                point, e.spread, {key::axis(e.axis)});
    bars.push_back({cost, edge ? "window" : ""});
  }
  return {"", "", table, {}, bars};
}

}  // namespace texprobe::spread
