#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "cost.hpp"
#include "disturbance.hpp"
#include "parts.hpp"
#include "phrases.hpp"

namespace texprobe::report {
namespace {

using analysis::rounded;

constexpr std::uint32_t histogram_bins = 48;

/// About 1 MB of the page. The experiments beyond it are still in the recording.
constexpr std::size_t most_histogram_rows = 50'000;

/// The label and the probe's arguments of a run that kept each warp's histogram; nothing if it is
/// only a step towards another estimate.
std::pair<std::string, std::string> histogram_names(const Run& run) {
  const Experiment& e = run.experiment;
  const std::string level = name_of(e.level);
  const std::string subject = fmt::format("{}, {}-byte texels, ", name_of(e.path), e.texel_bytes);
  const std::string options =
      fmt::format(" --path {} --texel-bytes {}", name_of(e.path), e.texel_bytes);
  if (e.broken_timer)
    return {subject + level_text(level) + ", broken timer",
            "latency" + options + " --broken-timer"};
  if (run.sweep == Sweep::latency)
    return {subject + level_text(level) + ", one lane", "latency" + options + " --level " + level};
  if (e.spread == 0 && run.sweep == Sweep::custom) {
    return {subject + fmt::format("{} B, {} walk, stride {}, {} warps", e.footprint_bytes,
                                  name_of(e.walk), e.stride[0], e.warps),
            "latency" + options +
                fmt::format(" --footprint {} --walk {} --stride {} --warps {}", e.footprint_bytes,
                            name_of(e.walk), e.stride[0], e.warps)};
  }
  if (e.spread == 0) return {};
  return {subject + fmt::format("{}, {} warp{}, spread {} along {}", level_text(level), e.warps,
                                e.warps == 1 ? "" : "s", e.spread, name_of(e.axis)),
          "occupancy" + options +
              fmt::format(" --level {} --footprint {} --warps {} --spread {} --axis {}", level,
                          e.footprint_bytes, e.warps, e.spread, name_of(e.axis))};
}

void add_histograms(View& view, const Measurement& m) {
  const Histogram all = pooled(m);
  const std::uint32_t from = analysis::quantile(all, 0.005);
  const std::uint32_t to = analysis::quantile(all, 0.995);
  // Above 255 cycles the recorder's own bins are a 32nd of an octave, and finer ones would be
  // combed.
  const std::uint32_t width =
      std::max(1 + ((to - from) / histogram_bins), to < 256 ? 1 : std::bit_floor(to) / 32);
  for (std::size_t warp = 0; warp < m.histograms.size(); ++warp) {
    Histogram bins;
    for (const auto& [cycles, count] : m.histograms[warp])
      bins[std::clamp(cycles, from, to) / width] += count;
    for (const auto& [bin, count] : bins) {
      const double start = rounded((1.0 * bin * width) - m.timer_cycles, 0);
      view.data.push_back(
          {static_cast<double>(warp), start, start + width, static_cast<double>(count)});
    }
  }
}

/// The median cost at each spread that `window` rests on.
std::map<std::uint32_t, double> costs_along(const Recording& recording, const Estimate& window) {
  const auto axis = from_name<Axis>(given_text(window, "axis"));
  analysis::Runs runs;
  for (const std::size_t i : window.evidence) {
    const Run& run = recording.runs[i];
    if (run.sweep == Sweep::spread && run.experiment.axis == axis && analysis::is_quiet(run))
      runs.quiet.push_back({i, &run});
  }
  std::map<std::uint32_t, double> costs;
  for (const auto& [spread, same] :
       group_by(runs, [](const Run& run) { return run.experiment.spread; })) {
    if (const auto cost = analysis::cost_of(same)) costs[spread] = *cost;
  }
  return costs;
}

std::string placement_label(const Estimate& e) {
  return fmt::format("{}, {} in {}, along {}, carve-out {}", subject_text(e),
                     given_text(e, "footprint_bytes"), level_text(given_text(e, "level")),
                     given_text(e, "axis"), given_text(e, "carveout_bytes"));
}

std::string placement_options(const Estimate& e) {
  return options_text(
      e, {"path", "texel_bytes", "level", "footprint_bytes", "axis", "carveout_bytes"});
}

/// Opens on a linear texture in L2, where there is such a view.
void show_l2_first(Figure& figure, std::string_view part) {
  for (const std::string_view start : {"", "tex1d, 4-byte"}) {
    const auto view = std::ranges::find_if(figure.views, [&](const View& v) {
      return v.label.starts_with(start) && v.label.find(part) != std::string::npos;
    });
    if (view != figure.views.end()) show_first(figure, std::string{view->label});
  }
}

}  // namespace

Figure histograms_figure(const Evidence& evidence) {
  Figure figure{"histograms", {}};
  std::size_t rows = 0;
  for (const Run& run : evidence.recording.runs) {
    const auto [name, arguments] = histogram_names(run);
    if (name.empty() || !analysis::is_quiet(run) ||
        run.measurement.histograms.size() != run.experiment.warps || rows > most_histogram_rows) {
      continue;
    }
    View& view = view_called(figure, name, command_for(evidence.recording, arguments));
    if (!view.data.empty()) continue;
    add_histograms(view, run.measurement);
    rows += view.data.size();
  }
  std::ranges::stable_sort(figure.views, {}, [](const View& view) {
    return view.label.substr(0, view.label.find(','));
  });
  show_l2_first(figure, "L2, 8 warps");
  return figure;
}

Figure spread_figure(const Evidence& evidence) {
  Figure figure{"spread", {}};
  for (const Estimate* const window : pick(evidence.findings, "locality.window")) {
    const double contiguous = number_of(label(window->details, "contiguous_cost_cycles"));
    if (contiguous <= 0) continue;
    View& view = view_called(
        figure, placement_label(*window),
        command_for(evidence.recording, "spread --warps 1,8,32,max" + placement_options(*window)));
    const Value warps = label(window->given, "warps");
    const std::map<std::uint32_t, double> costs = costs_along(evidence.recording, *window);
    double from = costs.empty() ? 0 : costs.begin()->first / std::numbers::sqrt2;
    for (auto cost = costs.begin(); cost != costs.end(); ++cost) {
      // A cell reaches halfway to its neighbours, on the chart's logarithmic scale.
      const auto next = std::next(cost);
      const double to =
          std::sqrt(1.0 * cost->first * (next == costs.end() ? 2.0 * cost->first : next->first));
      view.data.push_back({warps, 1.0 * cost->first, rounded(cost->second, 2),
                           rounded(cost->second / contiguous, 2), rounded(from, 1),
                           rounded(to, 1)});
      from = to;
    }
    if (window->value != Value{}) view.marks.push_back({warps, window->value, brief(*window)});
  }
  show_l2_first(figure, "in L2");
  return figure;
}

Figure occupancy_figure(const Evidence& evidence) {
  Figure figure{"occupancy", {}};
  for (const Estimate* const cost : pick(evidence.findings, "fetch.cost")) {
    if (cost->status != Status::ok) continue;
    const bool classic = evidence.recording.runs[cost->evidence.front()].sweep == Sweep::classic;
    view_called(figure, placement_label(*cost),
                command_for(evidence.recording,
                            classic ? "classic" + options_text(*cost, {"path", "texel_bytes"})
                                    : "occupancy" + placement_options(*cost)))
        .data.push_back({given_text(*cost, "spread"), label(cost->given, "warps"), cost->value,
                         cost->low, cost->high});
  }
  show_l2_first(figure, "in L2");
  return figure;
}

}  // namespace texprobe::report
