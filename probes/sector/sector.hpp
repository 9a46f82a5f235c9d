#pragma once

#include "probes/core/estimate/pairs.hpp"
#include "probes/core/probe.hpp"

namespace texprobe::sector {

inline constexpr Sweep sector_sweep{"sector"};
inline constexpr Sweep sector_map_sweep{"sector_map"};

/// The sector's shape, if it can be found.
std::optional<Coord> measure(Campaign& campaign, const Subject& subject);

/// Empty if hits cannot be told from misses.
std::vector<AxisReach> sector_reach(const IndexedRecording& recording, const Subject& subject);

/// `l1.sector`, if the recording has that sweep.
std::optional<Estimate> finding(const IndexedRecording& recording, const Subject& subject);

/// `estimate` with the failure of L1's sector, at which the pairs begin, if that failed.
std::optional<Estimate> without_l1_sector(const Estimate& estimate,
                                          const IndexedRecording& recording,
                                          const Subject& subject);

/// Which texels of a box hit right after its corner was fetched cold.
struct SectorMap {
  Coord box{};
  /// By x, then y, then z. The corner itself counts as a hit.
  std::vector<bool> hits;

  [[nodiscard]] std::size_t index_of(const Coord& at) const {
    return at[0] + (std::size_t{box[0]} * (at[1] + (std::size_t{box[1]} * at[2])));
  }
};

std::optional<SectorMap> sector_map(const IndexedRecording& recording, const Subject& subject);

}  // namespace texprobe::sector
