#include <algorithm>

#include "analysis/window.hpp"

namespace texprobe {

namespace {

/// Spreads further apart than this factor do not pin down a window between them.
constexpr double widest_spread_step = 2;

/// An edge that may lie anywhere within more than this factor moves from run to run.
constexpr double widest_edge = 4;

}  // namespace

std::vector<SpreadCost>::const_iterator first_above(const std::vector<SpreadCost>& costs,
                                                    const CostLimit& limit, double side) {
  return std::ranges::find_if(costs, [&](const SpreadCost& c) {
    const double flattered = side < 0 ? c.nearer : side * limit.nearer;
    return c.cycles > (1 + (side * (limit.margin + c.chance + flattered))) * limit.tolerance *
                          limit.contiguous_cycles;
  });
}

Estimate window_among(const Estimate& estimate, const std::vector<SpreadCost>& costs,
                      const CostLimit& limit) {
  const auto beyond = first_above(costs, limit, 0);
  if (beyond == costs.begin())
    return undetermined(estimate, "even the narrowest spread tried costs too much");

  const double value = std::prev(beyond)->spread;
  const auto perhaps_beyond = first_above(costs, limit, -1);
  const double low = perhaps_beyond == costs.begin() ? 1 : std::prev(perhaps_beyond)->spread;
  const auto surely_beyond = first_above(costs, limit, 1);
  if (surely_beyond == costs.end())
    return at_least(estimate, low, low, {},
                    "the cost never clearly exceeds the tolerance, up to the widest spread tried");
  const double high = surely_beyond->spread - 1;
  if (beyond->spread > widest_spread_step * value)
    return at_least(estimate, low, low, high,
                    "no spread between " + in_tenths(value) + " and " + in_tenths(beyond->spread) +
                        " was tried");
  if (high > widest_edge * low)
    return at_least(estimate, low, low, high,
                    "the cost is near the limit over too many spreads to place the edge");
  return found(estimate, value, {low, high});
}

}  // namespace texprobe
