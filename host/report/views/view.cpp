#include "view.hpp"

namespace texprobe::report {

std::span<const View> all_views() {
  static const std::vector views = [] {
    std::vector all{advice_view()};
    append(all, collect<Probe>([](auto probe) {
             View view = view_of(probe);
             view.name = probe.name;
             view.estimator = analysis::estimator_of(probe);
             return view;
           }));
    append(all, table_views());
    return all;
  }();
  return views;
}

const View* find_view(std::string_view name) {
  const auto views = all_views();
  const auto found = std::ranges::find(views, name, &View::name);
  return found == views.end() ? nullptr : &*found;
}

void add_summary_row(Table& table, std::vector<std::string> cells, const Findings& findings,
                     const std::vector<std::pair<std::string_view, Labels>>& wanted) {
  bool any = false;
  for (const auto& [name, given] : wanted) {
    const Picked found = pick(findings, name, given);
    cells.push_back(found.empty() ? "" : brief(*found.front()));
    any = any || !found.empty();
  }
  if (any) table.push_back(cells);
}

std::vector<std::string> placement_controls() {
  return {key::path.name,      key::level.name,    key::warps.name,
          key::spread.name,    key::axis.name,     key::texel_bytes.name,
          key::footprint.name, key::carveout.name, key::offset.name};
}

Picked all_windows(const Findings& findings) {
  Picked windows = pick(findings, quantity::locality_window);
  append(windows, pick(findings, quantity::locality_offset_window));
  return windows;
}

std::map<std::uint32_t, Point> points_along(const Results& results, const Estimate& window) {
  std::map<std::uint32_t, Point> points;
  for (const std::size_t i : window.evidence) {
    const Experiment& e = results.recording.runs[i].experiment;
    const Point& point = results.points[i];
    if (e.axis == key::axis.of(window) && (e.workload.offset != 0) == key::offset.is_in(window) &&
        !point.disturbed && point.cost_cycles)
      points.try_emplace(e.spread, point);
  }
  return points;
}

std::string placement_text(const Estimate& e) {
  return fmt::format("{}, {} in {}, along {}, carve-out {}", conditions_text(subject_in(e)),
                     given_text(e, key::footprint), level_text(key::level.of(e)),
                     given_text(e, key::axis), given_text(e, key::carveout)) +
         (key::offset.is_in(e) ? ", offset " + given_text(e, key::offset) : "");
}

}  // namespace texprobe::report
