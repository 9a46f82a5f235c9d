#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/warp/rule.hpp"

/// Other ways to share out the same 32 reads among a warp's lanes.
namespace texprobe {

enum class Sorting : std::uint8_t { none, rows, columns, morton };
constexpr auto names_of(Sorting /*tag*/) {
  return named("sorting", "none", "rows", "columns", "morton");
}

/// The ways to rearrange the five bits of a lane's number. Number 0 leaves them as they are.
inline constexpr std::uint32_t bit_orders = 120;

struct LaneOrder {
  /// The same exchange in every warp, as a kernel gets by reading `threadIdx` differently.
  std::uint32_t bit_order = 0;
  /// Or each warp's reads sorted by their texels.
  Sorting sorting = Sorting::none;

  bool operator==(const LaneOrder&) const = default;
};

/// For each lane, the lane whose read it takes over.
std::array<std::uint32_t, warp_lanes> sources_of(std::uint32_t bit_order);

/// The same in C, as in "(lane & 2) << 2 | (lane & 17) | (lane & 12) >> 1".
std::string formula_of(std::uint32_t bit_order);

/// The width of the tile that `bit_order` turns from row order into Morton order, if it does.
std::optional<std::uint32_t> morton_width(std::uint32_t bit_order);

Placing reordered(const Placing& placing, const LaneOrder& order);

/// Every order but the given one, those that are easiest to program first.
std::vector<LaneOrder> other_lane_orders();

}  // namespace texprobe
