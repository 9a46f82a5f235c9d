#include "probes/core/view/histograms.hpp"

#include <bit>

#include "probes/latency/latency.hpp"
#include "probes/spread/spread.hpp"

namespace texprobe::latency {
namespace {

constexpr std::uint32_t histogram_bins = 48;

/// A GPU's hits all take the same time, and their one bar needs an axis around it.
constexpr double least_axis_cycles = 24;

/// The panel of `run`, as yet empty; nothing if the run only leads to another estimate.
std::optional<Panel> panel_for(const Run& run) {
  const Chase e = as_granted(run).as<Chase>();
  Labels given{key::path(e.path), key::texel_bytes(e.texel_bytes)};
  if (e.broken_timer) {
    append(given, {key::level(e.level), {"timer", "broken"}});
    return Panel{conditions_text(given), given, "latency", "--broken-timer"};
  }
  if (run.sweep == latency_sweep) {
    given.push_back(key::level(e.level));
    return Panel{conditions_text(given) + ", one lane", given};
  }
  if (e.spread == 0 ? run.sweep != custom_sweep : is_uncached(e.path)) return std::nullopt;
  if (e.spread > 0) given.push_back(key::level(e.level));
  append(given,
         {key::warps(e.warps), key::footprint(e.footprint_bytes), key::carveout(e.carveout_bytes)});
  append(given, e.spread > 0 ? Labels{key::spread(e.spread), key::axis(e.axis)}
                             : Labels{key::walk(e.walk), key::stride(e.stride[0])});
  if (run.sweep == spread::offset_sweep) {
    given.emplace_back(key::offset.name, run.experiment.value_of(key::offset.name));
    return Panel{conditions_text(given), given, "spread"};
  }
  return Panel{conditions_text(given), given, e.spread > 0 ? "occupancy" : ""};
}

}  // namespace

Chart histograms_chart(const Results& results) {
  Chart chart{"histograms",
              {"warp", "from_cycles", "to_cycles", "fetches"},
              {"from_cycles"},
              {key::level(Level::l2), key::warps(8)},
              spread::placement_controls()};
  append(chart.controls, {key::walk.name, key::stride.name, "timer"});
  for (const Point& point : results.points) {
    if (results.recording.runs.empty()) break;
    const Run& run = results.recording.runs[point.index];
    const Measurement& m = run.measurement;
    if (point.disturbed || point.fetches == 0 || m.histograms.size() != run.chase().warps) continue;
    // A characterization keeps these warps apart only for the chart of the window's edge.
    const Chase& e = run.chase();
    if (results.recording.study == "characterize" && e.warps > 1 &&
        (e.spread != warp_lanes || e.axis != Axis::x || run.sweep == spread::offset_sweep))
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
  keep_to_size(chart);
  return chart;
}

}  // namespace texprobe::latency
