#pragma once

#include <cstdint>
#include <vector>

#include "probes/core/experiment/listing.hpp"
#include "probes/core/study/campaign.hpp"

/// The steps that the studies of chases share.
namespace texprobe {

/// A footprint that lies in the near half of L2, or far beyond L2, by the nominal size.
std::uint64_t footprint_for(Level level, const Source& source);

/// The bytes in the largest image that the device has for `subject`.
std::uint64_t largest_footprint(const Campaign& campaign, const Subject& subject);

/// One lane's chase that `level` serves.
Chase reference(const Campaign& campaign, const Subject& subject, Level level);

/// The same for each level from L1 out to `furthest`, and at least to L2.
std::vector<Chase> references(const Campaign& campaign, const Subject& subject, Level furthest);

/// Measures them. Every other fetch is classed as a hit or a miss against their latencies.
void measure_references(Campaign& campaign, const Subject& subject, Level furthest = Level::l2);

/// Runs `e`, and returns that run, which stays valid until the next. Null if it was always
/// disturbed.
const Run* result_of(Campaign& campaign, Sweep sweep, const Chase& e);

/// `base` with `laps` laps over `lines`.
Chase laps_over(Chase base, const Lines& lines, std::uint32_t laps);

/// The warm-up that brings L1 to its steady state: one lap, or none if no L1 could hold the chain.
std::uint32_t warm_lap(const Chase& experiment);

/// `base` over `places` places, warmed by one lap and timed over at least `laps` more.
Chase lap_over(Chase base, std::uint64_t places, std::uint64_t laps = 1);

/// `base` with pairs of texels `distance` apart along `axis`, scattered over its footprint.
Chase paired(Chase base, std::size_t axis, std::uint32_t distance);

/// Three values that cut the span from `from` to `to` into four, as far as whole numbers allow.
/// A wide span is cut into equal ratios.
std::vector<std::uint64_t> quarter_points(std::uint64_t from, std::uint64_t to);

}  // namespace texprobe
