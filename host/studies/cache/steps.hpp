#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "cache/sets.hpp"
#include "curves/curves.hpp"
#include "random.hpp"
#include "study.hpp"

/// The steps that the studies of chases share. A `measure_` step first runs what it builds on.
namespace texprobe::studies {

/// A footprint that lies in the near half of L2, or far beyond L2, by the nominal size.
std::uint64_t footprint_for(Level level, const Source& source);

/// The bytes in the largest image that the device has for `subject`.
std::uint64_t largest_footprint(const Campaign& campaign, const Subject& subject);

/// One lane's chase that `level` serves.
Chase reference(const Campaign& campaign, const Subject& subject, Level level);

/// The latencies from L1 out to `furthest`, and at least to L2, against which fetches are classed.
void measure_references(Campaign& campaign, const Subject& subject, Level furthest = Level::l2);

/// The sector's shape, if it can be found.
std::optional<Coord> measure_sector(Campaign& campaign, const Subject& subject);

/// Finds the line, and returns the stride of a dense walk.
Coord measure_line(Campaign& campaign, const Subject& subject);

/// Those of L1 and L2, unless a replay lacks them.
void measure_references_if_known(Campaign& campaign, const Subject& subject);

/// The capacity in bytes for a dense walk at the smallest carve-out, if it can be found.
std::optional<std::uint64_t> measure_capacity(Campaign& campaign, const Subject& subject);

/// The same, but nothing if a replay lacks its experiments, since the caller can do without.
std::optional<std::uint64_t> capacity_if_known(Campaign& campaign, const Subject& subject);

/// The latency at the footprints of `axes`, or else at those that show where L2 ends.
void measure_hierarchy(Campaign& campaign, const Subject& subject, const Axes& axes);

/// What the search for sets has found, as far as fresh groups bore it out.
analysis::SetMap measure_sets(Campaign& campaign, const Subject& subject);

/// Finds the sets, the policy and the data store, as far as each can be found.
void measure_cache(Campaign& campaign, const Subject& subject);

/// Of those, the data store. `map` must have a hash, and `lines` fill L1.
void measure_data_store(Campaign& campaign, const analysis::SetMap& map, std::uint32_t lines);

/// Runs `e`, and returns that run, which stays valid until the next. Null if it was always
/// disturbed.
const Run* result_of(Campaign& campaign, Sweep sweep, const Chase& e);

/// `base` with `laps` laps over `lines`.
Chase laps_over(Chase base, const analysis::Lines& lines, std::uint32_t laps);

/// `count` lines of the set of `line`, drawn at random. `map` must place lines.
analysis::Lines set_mates(const analysis::SetMap& map, std::uint32_t line, std::uint32_t count,
                          Random& random);

/// How many places of `base`'s stride stay resident.
void measure_sparse_capacity(Campaign& campaign, const Chase& base);

/// The warm-up that brings L1 to its steady state: one lap, or none if no L1 could hold the chain.
std::uint32_t warm_lap(const Chase& experiment);

/// `base` over `places` places, warmed by one lap and timed over at least `laps` more.
Chase lap_over(Chase base, std::uint64_t places, std::uint64_t laps = 1);

/// `base` with pairs of texels `distance` apart along `axis`, scattered over its footprint.
Chase paired(Chase base, std::size_t axis, std::uint32_t distance);

/// Three values that cut the span from `from` to `to` into four, as far as whole numbers allow.
/// A wide span is cut into equal ratios.
std::vector<std::uint64_t> quarter_points(std::uint64_t from, std::uint64_t to);

/// The laps of one walk over different numbers of places, and the ramp that they have shown so far.
class LapSweep {
 public:
  LapSweep(Campaign& campaign, Sweep sweep, Chase base);

  /// Times `laps` laps for each count of places. Returns whether anything was new.
  bool measure(const std::vector<std::uint64_t>& counts, std::uint64_t laps = 1);

  /// Measures `counts`, then ever more places until over `share` of the fetches miss.
  void climb(const std::vector<std::uint64_t>& counts, double share);

  /// In places. Empty if hits cannot be told from misses.
  [[nodiscard]] analysis::Ramp ramp() const;

  /// The smallest count tried that is above `count`; 0 if there is none.
  [[nodiscard]] std::uint64_t tried_after(std::uint64_t count) const;

 private:
  Campaign* campaign_;
  Sweep sweep_;
  Chase base_;
  double fetches_per_sector_ = 1;
  std::set<std::uint64_t> tried_;
};

/// The whole number in `value`, or 0 if it holds none.
std::uint64_t count_in(const Value& value);

}  // namespace texprobe::studies
