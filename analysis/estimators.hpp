#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runs.hpp"
#include "texprobe/findings.hpp"

/// The estimators, one to a source file. Each returns nothing for a subject that the recording
/// has no runs of its sweep for. docs/method.md explains them.
namespace texprobe::analysis {

using Estimates = std::vector<Estimate>;

/// `l1.latency`, `l2.latency` and `dram.latency`.
Estimates estimate_latencies(const Recording& recording, const Subject& subject);

/// `l1.capacity` and `l1.half_miss` at each carve-out, and `l1.shape_capacity` for a shape of
/// footprint that holds less.
Estimates estimate_capacities(const Recording& recording, const Subject& subject);

/// `l1.capacity` for the dense sequential walk at the smallest carve-out recorded.
Estimate dense_capacity(const Recording& recording, const Subject& subject);

/// Isolated texels collide by chance long before the cache is full, so there is no sharp onset.
/// They count as resident while no more than this share miss.
inline constexpr double resident_miss_share = 0.01;

/// `l1.sparse_capacity`, at each stride.
Estimates estimate_sparse_capacities(const Recording& recording, const Subject& subject);

/// `l2.capacity`, and `l2.far_latency` if there is a plateau between it and DRAM.
Estimates estimate_hierarchy(const Recording& recording, const Subject& subject);

/// `locality.window`, for each axis, occupancy and level.
Estimates estimate_windows(const Recording& recording, const Subject& subject, double tolerance);

/// The same for the runs of one level, footprint and carve-out.
Estimates windows_among(const Recording& recording, const Subject& subject, const Runs& at_level,
                        double tolerance);

/// `fetch.cost` and `fetch.latency`, for each point of the occupancy or the classic sweep.
Estimates estimate_occupancy(const Recording& recording, const Subject& subject, Sweep sweep);

/// `l1.ways` and `l1.policy`.
Estimates estimate_replacement(const Recording& recording, const Subject& subject);

/// `l1.reuse`, for each reuse distance and occupancy.
Estimates estimate_reuse(const Recording& recording, const Subject& subject);

/// `l1.evicted`, for each rival path.
Estimates estimate_sharing(const Recording& recording, const Subject& subject);

/// `bandwidth.read`, `.write`, `.copy` and `.mixed`, and what a texture gains, alone and mixed.
Estimates estimate_bandwidths(const Recording& recording);

/// `fetch.rate` and `fetch.padding_gain`.
Estimates estimate_fetch_rates(const Recording& recording);

/// `table.cost`.
Estimates estimate_table_costs(const Recording& recording);

/// `store.bandwidth` and `store.surface_gain`.
Estimates estimate_stores(const Recording& recording);

/// `handles.cost`, `handles.cliff` and `handles.lane_slowdown`.
Estimates estimate_handles(const Recording& recording);

/// The `advise` estimates. Their reasons draw on the locality windows among those `known`.
Estimates estimate_advice(const Recording& recording, const Estimates& known);

/// Everything that an imported curve shows.
Estimates estimate_from_curve(const std::vector<CurvePoint>& curve);

/// What a reader should know before trusting the estimates.
std::vector<std::string> warnings_about(const Recording& recording);

}  // namespace texprobe::analysis
