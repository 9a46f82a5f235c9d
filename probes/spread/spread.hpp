#pragma once

#include <map>
#include <tuple>

#include "probes/core/probe.hpp"

/// Chases in which all 32 lanes of each warp fetch.
namespace texprobe::spread {

inline constexpr Sweep spread_sweep{"spread"};
/// The same by warps that are misaligned.
inline constexpr Sweep offset_sweep{"offset"};

inline constexpr KeyedQuantity locality_window{
    "locality.window", "texels", key::axis, key::warps, key::level, key::footprint, key::carveout};
/// It also has an `offset`, which is a number or "any".
inline constexpr auto locality_offset_window =
    locality_window.renamed("locality.offset_window", "texels");
inline constexpr KeyedQuantity fetch_cost{"fetch.cost", "cycles",   key::axis,      key::spread,
                                          key::warps,   key::level, key::footprint, key::carveout};
inline constexpr auto fetch_latency = fetch_cost.renamed("fetch.latency", "cycles");

/// `--tolerance`, which says where the window ends.
AnalysisOption tolerance_option();

/// One experiment for each subject, level, footprint and carve-out of `axes`, to pass to
/// `spread_out`. It measures the reference latencies that each will be checked against.
std::vector<Chase> placements_of(Campaign& campaign, const Axes& axes,
                                 const std::vector<Level>& usual_levels);

/// The axes of `axes` that `path` has, or else those of `usual_axes`.
std::vector<Axis> directions_of(const Axes& axes, const std::vector<Axis>& usual_axes, Path path);

/// What a warp's read of shared memory costs at the spreads of `axes`.
void measure_banks(Campaign& campaign, const Axes& axes);

/// `placement` run by `warps` warps whose lanes lie across `spread` texels along `axis`.
Chase spread_out(const Chase& placement, std::uint32_t spread, Axis axis, std::uint32_t warps);

/// Repeats of one experiment differ by less than this share of its cost. In DRAM the cost also
/// depends on which pages the driver hands out.
constexpr double cost_margin(Level level) { return level == Level::dram ? 0.06 : 0.03; }

inline bool is_contiguous(const Run& run) {
  const Chase& e = run.chase();
  return e.spread == warp_lanes && e.axis == Axis::x && e.offset == 0;
}

/// The level, footprint and carve-out: runs that agree in these share one check.
inline std::tuple<Level, std::uint64_t, std::uint32_t> placement_of(const Run& run) {
  return {run.experiment->level, run.experiment->footprint_bytes, run.measurement.carveout_bytes};
}

/// What a nearer level serves in the usual experiments. It is within every figure's margin.
inline constexpr double negligible_share = 1.0 / 32;

/// Which level served the warp-wide chases of one level, footprint and carve-out.
class Service {
 public:
  Service(const IndexedRecording& recording, const Subject& subject, const Runs& at_level);

  /// `estimate` with its verdict, unless the level named served nearly all of `runs`.
  [[nodiscard]] std::optional<Estimate> fault(const Estimate& estimate, const Runs& runs) const;

  /// The most that a nearer level may have served of `runs`, or 0 if that is negligible.
  [[nodiscard]] double nearer_share(const Runs& runs) const;

 private:
  std::optional<Estimate> failure_;
  double l1_bytes_ = 0;
};

/// A search steers by the costs as they were measured. A finding allows for their scatter.
enum class Chance : std::uint8_t { ignored, allowed_for };

/// The runs of `spread_sweep` and of `offset_sweep`.
Runs spread_runs(const IndexedRecording& recording, const Subject& subject);

/// `fetch.cost` and `fetch.latency` for `all` these warp-wide runs.
Estimates costs_among(const IndexedRecording& recording, const Subject& subject, const Runs& all);

/// The locality windows for the runs of one level, footprint and carve-out.
Estimates windows_among(const IndexedRecording& recording, const Subject& subject,
                        const Runs& at_level, Chance chance);

/// The quiet runs with a cost that `window` rests on, by their spread along its axis.
std::map<std::uint32_t, RunRef> runs_along(const Recording& recording, const Estimate& window);

/// The cost of one of those runs.
double cost_in(const RunRef& ref);

/// The cost beyond which `window` ends.
double cost_limit_of(const Estimate& window);

/// The two of those runs whose histograms show best why `window` ends: one that is as cheap as any,
/// and a far wider one that is nearly as costly as any. Nothing if the window does not end.
std::vector<RunRef> narrow_and_wide(const Recording& recording, const Estimate& window);

/// The conditions of a warp-wide run, in the order of their controls.
std::vector<std::string> placement_controls();

/// "tex1d, 4-byte texels, 8 MiB in L2, along x, carve-out 8 KiB", for a warp-wide estimate.
std::string placement_text(const Estimate& e);

/// "tex1d, 4-byte texels, carve-out 8 KiB, 8 MiB in l2, along x", for a warp-wide run.
std::string placement_title(const Run& run);

/// The cost at each spread and occupancy, as bars. A window that ends at one is marked there.
Sheet cost_plot(const Results& results, std::vector<Point> points);

}  // namespace texprobe::spread
