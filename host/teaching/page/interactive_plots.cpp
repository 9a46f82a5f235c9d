#include "host/teaching/page/interactive_plots.hpp"

#include <fmt/format.h>

#include "host/report/comparison_text.hpp"
#include "host/teaching/labs/handouts.hpp"
#include "probes/core/probe.hpp"
#include "probes/line/line.hpp"
#include "probes/size/size.hpp"
#include "probes/spread/spread.hpp"

namespace texprobe::page {
namespace {

using nlohmann::json;

std::string bytes_word(std::uint64_t bytes) {
  std::string word = format_bytes(bytes);
  std::erase(word, ' ');
  return word;
}

/// The curve's footprints go in these steps, up to twice the largest L1.
constexpr std::uint64_t curve_step_bytes = 16 * kib;
constexpr auto curve_footprints = "16KiB:512KiB:16KiB";
constexpr auto curve_spreads = "1:1024:x2";

/// The command that measures the footprints, or for whole warps the spreads, of `sweep`.
std::string command_for(const PlotControls& k, const std::string& sweep,
                        const std::string& device) {
  if (k.spread == 0)
    return fmt::format(
        "texprobe probe size --path {} --stride {}B --footprint {} --raw --device {}",
        name_of(k.path), k.stride_bytes, sweep, device);
  return fmt::format(
      "texprobe probe spread --path {} --footprint {} --warps {} --axis {} --spread {} --raw "
      "--device {}",
      name_of(k.path), bytes_word(k.footprint_bytes), k.warps, name_of(k.axis), sweep, device);
}

/// The points that the controls asked for, without those that the study builds on.
std::vector<Point> points_for(const PlotControls& k, const Recording& recording) {
  std::vector<Point> points = tabulate(recording);
  std::erase_if(points, [&](const Point& point) {
    const Sweep sweep = recording.runs[point.index].sweep;
    const Chase& e = recording.runs[point.index].chase();
    if (k.spread == 0) return (sweep != size::size_sweep && sweep != line::sparse_sweep) || e.flat;
    return sweep != spread::spread_sweep || e.warps != k.warps || e.axis != k.axis;
  });
  return points;
}

/// The SM's cost for as many warps that read neighbouring texels along x.
double contiguous_cost(PlotControls k, const Recording& recording) {
  k.axis = Axis::x;
  for (const Point& point : points_for(k, recording))
    if (recording.runs[point.index].chase().spread == warp_lanes)
      return point.cost_cycles.value_or(0);
  return 0;
}

json readings_of(const Run& run, const Point& point) {
  json readings{{"footprint_bytes", point.footprint_bytes},
                {"spread", run.chase().spread},
                {"cycles", point.mean_cycles}};
  if (point.miss_share) readings["slow_share"] = *point.miss_share;
  if (point.cost_cycles) readings["cost_cycles"] = *point.cost_cycles;
  return readings;
}

/// For each warp, a list of [cycles without the timer's cost, number of fetches].
json histograms_of(const Measurement& m) {
  json warps = json::array();
  for (const Histogram& histogram : m.histograms) {
    json& bins = warps.emplace_back(json::array());
    for (const auto& [cycles, count] : histogram) bins.push_back({cycles - m.timer_cycles, count});
  }
  return warps;
}

json picture_json(const model::Picture& picture) {
  json sets = json::array();
  for (const auto& [sectors, misses] : picture.sets)
    sets.push_back({{"sectors", sectors}, {"misses", misses}});
  return {{"ways", picture.ways}, {"sectors_in_line", picture.sectors_in_line}, {"sets", sets}};
}

}  // namespace

json InteractivePlots::data_for(const PlotControls& controls,
                                const std::optional<lab::Mystery>& mystery) {
  const std::string device = mystery ? "mystery:" + lab::file_stem(mystery->student) + ".cache"
                                     : std::string{"twin:"} + lab::labs_twin;
  const auto run = [&](const std::string& command) {
    return runner_->run(command, mystery).recording;
  };
  const bool alone = controls.spread == 0;
  const std::string curve_command =
      command_for(controls, alone ? curve_footprints : curve_spreads, device);
  if (const std::string of = curve_command + (mystery ? mystery->token : "");
      of != last_curve_of_) {
    const Recording recording = run(curve_command);
    last_curve_ = {{"command", curve_command}, {"points", json::array()}};
    for (const Point& point : points_for(controls, recording))
      last_curve_["points"].push_back(readings_of(recording.runs[point.index], point));
    if (!alone) last_curve_["contiguous_cycles"] = contiguous_cost(controls, recording);
    last_curve_of_ = of;
  }

  const std::string setting =
      alone ? bytes_word(controls.footprint_bytes) : std::to_string(controls.spread);
  const std::string command = command_for(controls, setting, device);
  const Recording recording = run(command);
  std::vector<Point> points = points_for(controls, recording);
  std::erase_if(points, [&](const Point& point) {
    return recording.runs[point.index].chase().spread != controls.spread;
  });
  const Run& here = recording.runs[points.at(0).index];
  json views{{"banner", report::banner_of(recording.source)},
             {"here", readings_of(here, points[0])},
             {"curve", last_curve_}};
  if (alone && controls.footprint_bytes % curve_step_bytes != 0) {
    views["curve"]["points"].push_back(views["here"]);
    views["curve"]["command"] = command_for(controls, curve_footprints + ("," + setting), device);
  }
  views["here"]["command"] = command;
  views["here"]["histograms"] = histograms_of(here.measurement);
  if (!mystery) views["picture"] = picture_json(runner_->twin().picture_after(here));
  return views;
}

}  // namespace texprobe::page
