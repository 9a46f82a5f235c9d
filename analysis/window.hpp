#pragma once

#include <vector>

#include "analysis/verdicts.hpp"

/// The locality window: how far a warp's lanes can spread before a fetch costs much more.
namespace texprobe {

/// What a warp's fetch costs the SM with its lanes across `spread` texels.
struct SpreadCost {
  double spread = 0;
  double cycles = 0;
  /// The share by which chance may have moved it.
  double chance = 0;
  /// The share by which a nearer level may have lowered it.
  double nearer = 0;
};

/// The window ends at `tolerance` times the cost of a contiguous warp.
struct CostLimit {
  double tolerance = 0;
  double contiguous_cycles = 0;
  /// The share by which repeats differ, and that by which a nearer level may have lowered the
  /// contiguous warp's cost.
  double margin = 0;
  double nearer = 0;
};

/// The first of `costs`, which are in order of spread, that exceeds `limit`. With `side` at -1 or
/// 1, the limit is moved that way by all that a cost may be off.
std::vector<SpreadCost>::const_iterator first_above(const std::vector<SpreadCost>& costs,
                                                    const CostLimit& limit, double side);

/// Concludes `estimate` with the widest spread that stays within `limit`.
Estimate window_among(const Estimate& estimate, const std::vector<SpreadCost>& costs,
                      const CostLimit& limit);

}  // namespace texprobe
