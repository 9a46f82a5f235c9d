#pragma once

#include <algorithm>
#include <bit>

#include "probes/core/view/chart.hpp"

/// What the charts and tables of fetches' times share.
namespace texprobe {

/// Whether a chase kept a histogram for each of its warps, and not just their sum.
inline bool has_each_warp(const Run& run) {
  return run.measurement.histograms.size() == run.chase().warps;
}

/// Bins that hold the bulk of some fetches.
struct Bins {
  std::uint32_t from;
  std::uint32_t to;
  std::uint32_t width;

  // Above 255 cycles the recorder's own bins are a 32nd of an octave, and finer ones would be
  // combed.
  Bins(const Histogram& all, std::uint32_t count)
      : from{quantile(all, 0.005)},
        to{quantile(all, 0.995)},
        width{std::max(1 + ((to - from) / count), to < 256 ? 1 : std::bit_floor(to) / 32)} {}

  /// The number of `fetches` in each bin that has any, by its start. The outer bins take the
  /// fetches beyond them.
  [[nodiscard]] Histogram counts_of(const Histogram& fetches) const {
    Histogram counts;
    for (const auto& [cycles, count] : fetches)
      counts[from + ((std::clamp(cycles, from, to) - from) / width * width)] += count;
    return counts;
  }

  /// "320 to 335", for the bin at `start`, less `timer_cycles`.
  [[nodiscard]] std::string range_text(std::uint32_t start, double timer_cycles = 0) const {
    const long first = std::lround(start - timer_cycles);
    return width == 1 ? std::to_string(first) : fmt::format("{} to {}", first, first + width - 1);
  }

  /// Adds a row for each bin of `fetches`, which starts with `warp` and ends with `more`.
  void add_rows(Rows& rows, const Value& warp, const Histogram& fetches, double timer_cycles,
                const std::vector<Value>& more) const {
    for (const auto& [bin, count] : counts_of(fetches)) {
      const double start = rounded(bin - timer_cycles, 0);
      rows.push_back({warp, start, start + width, static_cast<double>(count)});
      append(rows.back(), more);
    }
  }

  /// The same for each warp of a run that `has_each_warp`.
  void add_warps(Rows& rows, const Measurement& m, const std::vector<Value>& more = {}) const {
    for (std::size_t warp = 0; warp < m.histograms.size(); ++warp)
      add_rows(rows, static_cast<double>(warp), m.histograms[warp], m.timer_cycles, more);
  }
};

/// Empties the panels that do not fit the page, and says so.
inline void keep_to_size(Chart& chart) {
  // About 1.5 MB of the page. The experiments beyond it are still in the recording.
  constexpr std::size_t most_histogram_rows = 75'000;
  std::size_t rows = 0;
  std::size_t dropped = 0;
  for (Panel& panel : chart.panels) {
    rows += panel.data.size();
    if (rows <= most_histogram_rows) continue;
    panel.data.clear();
    ++dropped;
  }
  if (dropped > 0)
    chart.note = fmt::format("To keep this file small, {} of {} experiments are not offered here.",
                             dropped, chart.panels.size());
}

}  // namespace texprobe
