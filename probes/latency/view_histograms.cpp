#include "probes/core/view/histograms.hpp"

#include "probes/latency/latency.hpp"
#include "probes/spread/spread.hpp"

namespace texprobe::latency {
namespace {

constexpr std::uint32_t histogram_bins = 48;

/// Where most kernels run.
constexpr std::uint32_t usual_warps = 32;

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

/// A characterization has too many warp-wide runs for the page. Those of the locality windows stay,
/// unless many warps spread out at an occupancy that is not the usual one.
bool is_worth_room(const Run& run) {
  const Chase& e = run.chase();
  if (e.spread == 0) return true;
  return (run.sweep == spread::spread_sweep || run.sweep == spread::offset_sweep) &&
         (e.warps == 1 || e.warps == usual_warps || spread::is_contiguous(run));
}

}  // namespace

Chart histograms_chart(const Results& results) {
  Chart chart{"histograms",
              {"warp", "from_cycles", "to_cycles", "fetches"},
              {},
              {key::level(Level::l2), key::warps(usual_warps), key::spread(warp_lanes)},
              spread::placement_controls()};
  append(chart.controls, {key::walk.name, key::stride.name, "timer"});
  for (const Point& point : results.points) {
    if (results.recording.runs.empty()) break;
    const Run& run = results.recording.runs[point.index];
    const Measurement& m = run.measurement;
    if (point.disturbed || point.fetches == 0 || !has_each_warp(run)) continue;
    if (results.recording.study == "characterize" && !is_worth_room(run)) continue;
    std::optional<Panel> panel = panel_for(run);
    if (!panel || std::ranges::count(chart.panels, panel->label, &Panel::label) > 0) continue;
    panel->one_run = true;
    Bins{pooled(m), histogram_bins}.add_warps(panel->data, m);
    chart.panels.push_back(std::move(*panel));
  }
  keep_to_size(chart);
  return chart;
}

}  // namespace texprobe::latency
