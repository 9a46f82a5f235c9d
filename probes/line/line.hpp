#pragma once

#include "probes/core/estimate/pairs.hpp"
#include "probes/core/probe.hpp"

namespace texprobe::line {

inline constexpr Sweep line_sweep{"line"};
inline constexpr Sweep sparse_sweep{"sparse"};

inline constexpr KeyedQuantity l1_sparse_capacity{"l1.sparse_capacity", "texels", key::stride,
                                                  key::carveout};

/// Isolated texels collide by chance long before the cache is full, so there is no sharp onset.
/// They count as resident while no more than this share miss.
inline constexpr double resident_miss_share = 0.01;

/// Finds the line, and returns the stride of a dense walk.
Coord measure(Campaign& campaign, const Subject& subject);

/// The share of misses among `places` scattered texels, if that many were tried.
std::optional<double> scatter_misses(const IndexedRecording& recording, const Subject& subject,
                                     std::uint32_t places);

/// Empty if the sector is unknown.
std::vector<AxisReach> line_reach(const IndexedRecording& recording, const Subject& subject);

/// `l1.line`, if the recording has that sweep.
std::optional<Estimate> finding(const IndexedRecording& recording, const Subject& subject);

/// The widest stride known to occupy the cache as fully as reading every texel would: the line,
/// or failing that the sector, or failing that one link.
Coord dense_stride(const IndexedRecording& recording, const Subject& subject);

}  // namespace texprobe::line
