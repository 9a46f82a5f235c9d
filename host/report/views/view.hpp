#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "document/document.hpp"
#include "terminal/results_text.hpp"
#include "text/text.hpp"

namespace texprobe::report {

/// The part of a probe that shows its results, in the terminal and in the report.
struct View {
  /// The title of its section in the report, which several probes may share.
  std::string_view section;
  /// Its answer in a sentence or two; nothing if the findings have none of its estimates.
  std::string (*answer)(const Findings&) = nullptr;
  /// What the terminal draws below that.
  void (*plot)(Terminal&, const Results&) = nullptr;
  std::vector<Chart (*)(const Results&)> charts{};
  /// Its estimates are set out as these, and any others in a plain list.
  std::vector<Pivot> pivots{};
  /// A characterization starts with the answers of the probes that have this, and shows it.
  Sheet (*summary)(const Findings&) = nullptr;
  /// What `--raw` shows.
  enum class Raw : std::uint8_t { table, plot, both } raw = Raw::table;
  /// How to read that.
  const char* raw_note = nullptr;
  /// Stands in the report for a caption, where there is no chart.
  std::string_view note{};
  /// Adds to its section of the report what its estimates' own tables do not show.
  void (*add_to)(Section&, const Results&) = nullptr;
  /// The estimate that `plot` shows in full, so that the terminal need not list it.
  std::string_view plotted{};
  /// It has the estimates of the chases through this table, whichever probe made them.
  std::optional<Path> table{};

  /// The catalogue fills these in.
  std::string_view name{};
  Estimator estimator{};

  /// Whether `estimate` belongs in its section.
  [[nodiscard]] bool has(const Estimate& estimate) const {
    return is_of_table(estimate) ? table == key::path.of(estimate)
                                 : std::ranges::count(estimator.answers, estimate.name) > 0;
  }
};

/// That of `advise`, those of the probes, and those of constant and shared memory.
std::span<const View> all_views();
View advice_view();
std::vector<View> table_views();

/// Names the set conflicts of a trace, where they matter, and what padding does to them.
std::string conflicts_sentence(const Findings& findings);

/// "From the nearest SM to the farthest, ...", if several were measured.
std::string sm_range_sentence(const Findings& findings);

/// Null if there is none of that name.
const View* find_view(std::string_view name);

/// The command that measures the rows of `panel` again. `probe` is that of its chart.
std::string repeat_command(const Results& results, std::string_view probe, const Panel& panel);

/// A row of a summary: `cells`, and then the first estimate of each name and conditions, so that of
/// the smallest carve-out. It is left out if there is none.
void add_summary_row(Table& table, std::vector<std::string> cells, const Findings& findings,
                     const std::vector<std::pair<std::string_view, Labels>>& wanted);

/// A row of a chart of bars or lines with intervals.
inline void add_interval(Panel& panel, const Value& group, const Value& series, const Estimate& e) {
  panel.data.push_back({group, series, e.value, e.low, e.high});
}

/// `bytes` as a chart's axis has them.
inline double in_kib(double bytes) { return std::round(bytes / kib * 1000) / 1000; }
inline double in_kib(std::uint64_t bytes) { return in_kib(static_cast<double>(bytes)); }

/// The conditions of a warp-wide run, in the order of their controls.
std::vector<std::string> placement_controls();

/// The locality windows of aligned warps, and then those of misaligned ones.
Picked all_windows(const Findings& findings);

/// The quiet runs with a cost that `window` rests on, by their spread along its axis.
std::map<std::uint32_t, Point> points_along(const Results& results, const Estimate& window);

/// "tex1d, 4-byte texels, 8 MiB in L2, along x, carve-out 8 KiB", for a warp-wide estimate.
std::string placement_text(const Estimate& e);

}  // namespace texprobe::report
