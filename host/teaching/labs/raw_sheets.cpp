#include "host/teaching/labs/raw_sheets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "probes/core/view/plots.hpp"
#include "probes/spread/spread.hpp"

namespace texprobe::lab {
namespace {

/// With a column for each bin, the table of many warps still fits a terminal.
constexpr std::uint32_t histogram_bins = 8;

/// Whether the command has `option`, and no option with a list or a range.
bool names_one(const Recording& recording, const std::string& option) {
  if (recording.requests.empty()) return false;
  const auto& options = recording.requests.back().options;
  return options.contains(option) && std::ranges::none_of(options, [](const auto& given) {
           const std::string text = joined(given.second);
           return text == "all" || text.find_first_of(",:") != std::string::npos;
         });
}

/// The times of the fetches of `m`: bars for a lone warp, and else a row of counts for each warp.
texprobe::Sheet histogram_sheet(const Measurement& m) {
  const Histogram all = pooled(m);
  const std::uint32_t from = quantile(all, 0.005);
  const std::uint32_t to = quantile(all, 0.995);
  const std::uint32_t width = 1 + ((to - from) / histogram_bins);
  // The fetches of each warp, by the bin.
  std::map<std::uint32_t, std::vector<std::uint64_t>> bins;
  for (std::size_t warp = 0; warp < m.histograms.size(); ++warp) {
    for (const auto& [cycles, count] : m.histograms[warp]) {
      const std::uint32_t bin = (std::clamp(cycles, from, to) - from) / width;
      bins.try_emplace(bin, m.histograms.size()).first->second[warp] += count;
    }
  }
  const auto cycles_in = [&](std::uint32_t bin) {
    const long start = std::lround(from + (bin * width) - m.timer_cycles);
    return width == 1 ? std::to_string(start) : fmt::format("{} to {}", start, start + width - 1);
  };
  if (m.histograms.size() == 1) {
    texprobe::Sheet sheet{"", "How long the fetches took", {{"cycles", "fetches"}}};
    for (const auto& [bin, counts] : bins) {
      sheet.table.push_back({cycles_in(bin), std::to_string(counts.front())});
      sheet.bars.push_back({static_cast<double>(counts.front())});
    }
    return sheet;
  }
  Table table{{"warp"}};
  for (std::size_t warp = 0; warp < m.histograms.size(); ++warp)
    table.push_back({std::to_string(warp)});
  for (const auto& [bin, counts] : bins) {
    table.front().push_back(cycles_in(bin));
    for (std::size_t warp = 0; warp < counts.size(); ++warp)
      table[warp + 1].push_back(std::to_string(counts[warp]));
  }
  return {"", "How long each warp's fetches took: their number in each range of cycles", table};
}

std::vector<texprobe::Sheet> sheets_of_one(const Results& results, const Point& point) {
  std::vector sheets{run_table(results, {point})};
  if (point.fetches > 0)
    sheets.push_back(histogram_sheet(results.recording.runs[point.index].measurement));
  return sheets;
}

/// In a volume, each walk is repeated within one slice. Those repeats get a table of their own.
std::vector<texprobe::Sheet> walk_sheets(const Results& results, std::vector<Point> points) {
  const auto is_flat = [&](const Point& p) { return results.recording.runs[p.index].chase().flat; };
  std::vector<Point> in_one_slice;
  std::ranges::copy_if(points, std::back_inserter(in_one_slice), is_flat);
  std::erase_if(points, is_flat);
  if (points.size() == 1 && names_one(results.recording, "footprint"))
    return sheets_of_one(results, points.front());
  std::vector sheets{run_table(results, points)};
  if (!in_one_slice.empty())
    sheets.emplace_back(run_table(results, in_one_slice)).title =
        "The same walks, kept within one slice of the volume";
  return sheets;
}

/// The run of a command that names one spread. The others are contiguous warps to compare it with.
std::optional<Point> lone_spread(const Results& results) {
  const Recording& recording = results.recording;
  const std::vector<Point> points = quiet_points(results, {spread::spread_sweep});
  if (points.empty() || points.size() != static_cast<std::size_t>(std::ranges::count(
                                             recording.runs, spread::spread_sweep, &Run::sweep)))
    return std::nullopt;
  const Point& named = *std::ranges::max_element(points, {}, [&](const Point& point) {
    const Chase& e = recording.runs[point.index].chase();
    return std::pair{e.spread != warp_lanes || e.axis != Axis::x, e.warps};
  });
  const bool one_axis =
      names_one(recording, "axis") || axes_of(recording.runs[named.index].chase().path) == 1;
  if (!one_axis || !names_one(recording, "spread") || names_one(recording, "offset"))
    return std::nullopt;
  return named;
}

}  // namespace

std::vector<texprobe::Sheet> raw_sheets(const Probe& probe, const Results& results) {
  if (probe.name == "size")
    return walk_sheets(results, quiet_points(results, probe.estimator.sweeps));
  if (const auto point = probe.name == "spread" ? lone_spread(results) : std::nullopt)
    return sheets_of_one(results, *point);
  return measurements_of(probe, results);
}

}  // namespace texprobe::lab
