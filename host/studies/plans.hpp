#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "axes.hpp"
#include "campaign.hpp"

/// The studies, and the steps that they share. A `measure_` step first runs what it builds on.
namespace texprobe::studies {

void study_latency(Campaign& campaign, const Axes& axes);
void study_size(Campaign& campaign, const Axes& axes);
void study_carveout(Campaign& campaign, const Axes& axes);
void study_spread(Campaign& campaign, const Axes& axes);
void study_occupancy(Campaign& campaign, const Axes& axes);
void study_sector(Campaign& campaign, const Axes& axes);
void study_line(Campaign& campaign, const Axes& axes);
void study_hierarchy(Campaign& campaign, const Axes& axes);
void study_replacement(Campaign& campaign, const Axes& axes);
void study_reuse(Campaign& campaign, const Axes& axes);
void study_sharing(Campaign& campaign, const Axes& axes);
void study_classic(Campaign& campaign, const Axes& axes);
void study_bandwidth(Campaign& campaign, const Axes& axes);
void study_rate(Campaign& campaign, const Axes& axes);
void study_broadcast(Campaign& campaign, const Axes& axes);
void study_store(Campaign& campaign, const Axes& axes);
void study_handles(Campaign& campaign, const Axes& axes);

/// A footprint that lies in the near half of L2, or far beyond L2, by the nominal size.
std::uint64_t footprint_for(Level level, const Source& source);

/// The latencies from L1 out to `furthest`, and at least to L2, against which fetches are classed.
void measure_references(Campaign& campaign, const Subject& subject, Level furthest = Level::l2);

/// The sector's shape, if it can be found.
std::optional<Coord> measure_sector(Campaign& campaign, const Subject& subject);

/// Finds the line, and returns the stride of a dense walk.
Coord measure_line(Campaign& campaign, const Subject& subject);

/// The capacity in bytes for a dense walk at the smallest carve-out, if it can be found.
std::optional<std::uint64_t> measure_capacity(Campaign& campaign, const Subject& subject);

/// How many places of `base`'s stride stay resident.
void measure_sparse_capacity(Campaign& campaign, const Experiment& base);

/// The warm-up that brings L1 to its steady state: one lap, or none if no L1 could hold the chain.
std::uint32_t warm_lap(const Experiment& experiment);

/// `base` over `places` places, warmed by one lap and timed over at least `laps` more.
Experiment lap_over(Experiment base, std::uint64_t places, std::uint64_t laps = 1);

/// `base` with pairs of texels `distance` apart along `axis`, scattered over its footprint.
Experiment paired(Experiment base, std::size_t axis, std::uint32_t distance);

}  // namespace texprobe::studies
