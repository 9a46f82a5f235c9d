#pragma once

#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

#include "evidence/runs.hpp"
#include "statistics.hpp"

/// What a warp-wide fetch costs.
namespace texprobe::analysis {

/// Repeats of one experiment differ by less than this share of its cost. In DRAM the cost also
/// depends on which pages the driver hands out.
constexpr double cost_margin(Level level) { return level == Level::dram ? 0.06 : 0.03; }

/// The SM's cycles for each warp-wide fetch, if a window was counted.
inline std::optional<double> cost_of(const Measurement& measurement) {
  if (measurement.window_fetches <= 0 || measurement.window_cycles == 0) return std::nullopt;
  return measurement.window_cycles / measurement.window_fetches;
}

/// The median cost of the quiet `runs`.
inline std::optional<double> cost_of(const Runs& runs) {
  std::vector<double> costs;
  for (const RunRef& ref : runs.quiet)
    if (const auto cost = cost_of(ref.measurement())) costs.push_back(*cost);
  if (costs.empty()) return std::nullopt;
  return median(costs);
}

inline bool is_contiguous(const Run& run) {
  const Experiment& e = run.experiment;
  return e.spread == warp_lanes && e.axis == Axis::x && e.workload.offset == 0;
}

/// The level, footprint and carve-out: runs that agree in these share one check.
inline std::tuple<Level, std::uint64_t, std::uint32_t> placement_of(const Run& run) {
  return {run.experiment.level, run.experiment.footprint_bytes, run.measurement.carveout_bytes};
}

}  // namespace texprobe::analysis
