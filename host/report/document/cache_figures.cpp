#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "disturbance.hpp"
#include "parts.hpp"
#include "phrases.hpp"
#include "statistics.hpp"
#include "texprobe/analysis.hpp"
#include "texprobe/units.hpp"

namespace texprobe::report {
namespace {

using analysis::rounded;

/// More would be narrower than a few pixels on a phone.
constexpr std::size_t most_density_columns = 80;
constexpr std::uint32_t density_rows = 40;

/// More would hide no shape of a curve, and slow the page.
constexpr std::size_t most_curve_points = 1000;

double in_kib(double bytes) { return rounded(bytes / kib, 3); }
double in_kib(std::uint64_t bytes) { return in_kib(static_cast<double>(bytes)); }

/// The quiet runs of the whole ramp that `capacity` was read from. Its evidence is only the foot.
std::vector<std::size_t> ramp_runs(const Recording& recording, const Estimate& capacity) {
  const auto ramp_of = [&](std::size_t i) {
    const Run& run = recording.runs[i];
    const Experiment& e = run.experiment;
    return std::tuple{run.sweep, e.path, e.texel_bytes, run.measurement.carveout_bytes,
                      e.stride,  e.walk, e.flat};
  };
  const auto cited = std::ranges::find(capacity.evidence, Sweep::size,
                                       [&](std::size_t i) { return recording.runs[i].sweep; });
  std::vector<std::size_t> runs;
  for (std::size_t i = 0; cited != capacity.evidence.end() && i < recording.runs.size(); ++i) {
    if (ramp_of(i) == ramp_of(*cited) && analysis::is_quiet(recording.runs[i])) runs.push_back(i);
  }
  return runs;
}

/// The fetches at each footprint that `capacity` rests on, with the timer's cost removed.
std::map<std::uint64_t, Histogram> fetches_by_footprint(const Recording& recording,
                                                        const Estimate& capacity) {
  std::map<std::uint64_t, Histogram> columns;
  for (const CurvePoint& point : recording.curve) {
    if (point.cycles.size() < 2) return {};
    for (const double cycles : point.cycles)
      ++columns[point.footprint_bytes][static_cast<std::uint32_t>(cycles)];
  }
  if (!columns.empty()) return columns;
  for (const std::size_t i : ramp_runs(recording, capacity)) {
    const Run& run = recording.runs[i];
    for (const auto& [cycles, count] : pooled(run.measurement)) {
      const double net = std::clamp<double>(cycles - run.measurement.timer_cycles, 0, cycles);
      columns[run.experiment.footprint_bytes][static_cast<std::uint32_t>(net)] += count;
    }
  }
  return columns;
}

std::string capacity_label(const Estimate& capacity) {
  std::string text = subject_text(capacity);
  if (text.empty()) return "the imported curve";
  text += ", carve-out " + given_text(capacity, "carveout_bytes");
  for (const char* key : {"stride", "walk"}) {
    if (label(capacity.given, key) != Value{})
      text += fmt::format(", {} {}", key, given_text(capacity, key));
  }
  return text;
}

/// Adds a row for each texel of `line`, or else of `sector`, from the row `top` down, with the
/// slices one under the other. Returns the next free row.
double add_texels(View& view, const std::string& paths, const Coord& sector, const Coord& line,
                  double top) {
  view.marks.push_back({paths, top++});
  for (std::uint32_t z = 0; z < line[2]; ++z, top += 0.25) {
    for (std::uint32_t y = 0; y < line[1]; ++y, ++top) {
      for (std::uint32_t x = 0; x < line[0]; ++x) {
        const char* part =
            x < sector[0] && y < sector[1] && z < sector[2] ? "its sector" : "its line";
        view.data.push_back(
            {paths, 1.0 * x, 1.0 * y, 1.0 * z, top, x + y + z == 0 ? "the texel fetched" : part});
      }
    }
  }
  return top + 0.5;
}

}  // namespace

Figure density_figure(const Evidence& evidence) {
  Figure figure{"density", {}};
  for (const Estimate* const capacity : pick(evidence.findings, "l1.capacity")) {
    const auto columns = fetches_by_footprint(evidence.recording, *capacity);
    if (columns.size() < 2) continue;
    std::uint32_t slowest = 0;
    for (const auto& [footprint, fetches] : columns)
      slowest = std::max(slowest, analysis::quantile(fetches, 0.99));
    const std::uint32_t width = 1 + (slowest / density_rows);
    View& view = view_called(
        figure, capacity_label(*capacity),
        command_for(evidence.recording,
                    "size" + options_text(*capacity, {"path", "texel_bytes", "carveout_bytes",
                                                      "stride", "walk"})));
    const std::size_t every = 1 + (columns.size() / most_density_columns);
    std::size_t turn = 0;
    for (const auto& [footprint, fetches] : columns) {
      const bool edge = capacity->value == Value{static_cast<double>(footprint)};
      if (turn++ % every != 0 && !edge) continue;
      if (edge) view.marks.push_back({in_kib(footprint), "capacity " + brief(*capacity)});
      Histogram bins;
      for (const auto& [cycles, count] : fetches) bins[std::min(cycles, slowest) / width] += count;
      for (const auto& [bin, count] : bins) {
        view.data.push_back(
            {in_kib(footprint), 1.0 * bin * width, (bin + 1.0) * width,
             rounded(100 * static_cast<double>(count) / static_cast<double>(total(fetches)), 3)});
      }
    }
  }
  show_first(figure, "tex1d, 4-byte");
  return figure;
}

Figure ramps_figure(const Evidence& evidence) {
  const Recording& recording = evidence.recording;
  Figure figure{"ramps", {}};
  if (recording.runs.empty()) return figure;
  const std::vector<Point> points = tabulate(recording);
  const auto add = [&](View& view, const std::string& series, const Estimate& capacity) {
    for (const std::size_t i : ramp_runs(recording, capacity)) {
      if (points[i].miss_share)
        view.data.push_back(
            {series, in_kib(points[i].footprint_bytes), rounded(100 * *points[i].miss_share, 2)});
    }
    if (capacity.status == Status::ok)
      view.marks.push_back({series, in_kib(number_of(capacity.value))});
  };
  Figure by_carveout;
  for (const Estimate* const capacity : pick(evidence.findings, "l1.capacity")) {
    const Estimate& c = *capacity;
    if (label(c.given, "stride") != Value{} || label(c.given, "walk") != Value{}) continue;
    const Picked carveouts =
        pick(evidence.findings, c.name, {c.given.begin(), c.given.begin() + 2});
    if (label(c.given, "carveout_bytes") == label(carveouts.front()->given, "carveout_bytes")) {
      View& view = view_called(
          figure,
          fmt::format("by path: {}-byte texels, carve-out {}",
                      number_of(label(c.given, "texel_bytes")), given_text(c, "carveout_bytes")),
          command_for(recording,
                      "size --path all" + options_text(c, {"texel_bytes", "carveout_bytes"})));
      add(view, given_text(c, "path"), c);
    }
    if (carveouts.size() > 1) {
      add(view_called(
              by_carveout, "by carve-out: " + subject_text(c),
              command_for(recording, "carveout" + options_text(c, {"path", "texel_bytes"}))),
          given_text(c, "carveout_bytes"), c);
    }
  }
  std::ranges::move(by_carveout.views, std::back_inserter(figure.views));
  show_first(figure, "by path: 4-byte");
  return figure;
}

Figure shapes_figure(const Evidence& evidence) {
  // By texel size and then shape, the paths that have it.
  std::map<double, std::vector<std::tuple<Coord, Coord, std::string>>> layouts;
  for (const Estimate* const sector : pick(evidence.findings, "l1.sector")) {
    if (sector->status != Status::ok) continue;
    const Estimate* const line = ok_estimate(evidence.findings, "l1.line", sector->given);
    const Coord inner = std::get<Coord>(sector->value);
    const Coord outer = line == nullptr ? inner : std::get<Coord>(line->value);
    // No cache has a line of this many texels, and no page could draw one.
    if (volume(outer) > 4096) continue;
    auto& known = layouts[number_of(label(sector->given, "texel_bytes"))];
    const auto same = std::ranges::find_if(
        known, [&](const auto& l) { return std::get<0>(l) == inner && std::get<1>(l) == outer; });
    if (same == known.end()) {
      known.emplace_back(inner, outer, given_text(*sector, "path"));
    } else {
      std::get<2>(*same) += ", " + given_text(*sector, "path");
    }
  }
  Figure figure{"shapes", {}};
  for (const auto& [texel_bytes, known] : layouts) {
    View& view = view_called(
        figure, fmt::format("{}-byte texels", texel_bytes),
        command_for(evidence.recording,
                    fmt::format("line --path all --texel-bytes {} --all", texel_bytes)));
    double top = 0;
    for (const auto& [sector, line, paths] : known)
      top = add_texels(view, paths, sector, line, top);
  }
  show_first(figure, "4-byte");
  return figure;
}

Figure hierarchy_figure(const Evidence& evidence) {
  const Recording& recording = evidence.recording;
  Figure figure{"hierarchy", {}};
  const std::vector<Point> points = tabulate(recording);
  const std::size_t every = 1 + (recording.curve.size() / most_curve_points);
  for (const Point& point : points) {
    const Run* const run = recording.runs.empty() ? nullptr : &recording.runs[point.index];
    if (point.index % every != 0 || point.disturbed || point.mean_cycles <= 0) continue;
    if (run != nullptr && run->sweep != Sweep::hierarchy) continue;
    const std::string path = run == nullptr ? "imported" : name_of(run->experiment.path);
    const std::uint32_t texel_bytes = run == nullptr ? 0 : run->experiment.texel_bytes;
    View& view = view_called(
        figure,
        run == nullptr ? "the imported curve"
                       : fmt::format("{}, {}-byte texels", path, texel_bytes),
        command_for(recording,
                    fmt::format("hierarchy --path {} --texel-bytes {}", path, texel_bytes)));
    if (view.data.empty()) {
      const Labels subject =
          run == nullptr ? Labels{} : Labels{{"path", path}, {"texel_bytes", 1.0 * texel_bytes}};
      for (const std::string level : {"l1", "l2"}) {
        if (const Estimate* const edge =
                ok_estimate(evidence.findings, level + ".capacity", subject))
          view.marks.push_back(
              {in_kib(number_of(edge->value)), level_text(level) + " " + brief(*edge)});
      }
    }
    view.data.push_back({in_kib(point.footprint_bytes), rounded(point.mean_cycles, 1)});
  }
  show_first(figure, "tex1d");
  return figure;
}

}  // namespace texprobe::report
