#include "analysis/warp/lane_orders.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <tuple>

#include "analysis/warp/trials.hpp"
#include "texprobe/detail/lists.hpp"

namespace texprobe {
namespace {

/// The axis with the highest bit that differs decides. Among equals, z comes before y, and y before
/// x.
bool before_in_morton_order(const Coord& a, const Coord& b) {
  std::size_t deciding = 0;
  for (std::size_t axis = 1; axis < a.size(); ++axis)
    if (std::bit_width(a[axis] ^ b[axis]) >= std::bit_width(a[deciding] ^ b[deciding]))
      deciding = axis;
  return a[deciding] < b[deciding];
}

bool is_before(Sorting sorting, const Coord& a, const Coord& b) {
  if (sorting == Sorting::rows) return std::tie(a[2], a[1], a[0]) < std::tie(b[2], b[1], b[0]);
  if (sorting == Sorting::columns) return std::tie(a[2], a[0], a[1]) < std::tie(b[2], b[0], b[1]);
  return sorting == Sorting::morton && before_in_morton_order(a, b);
}

}  // namespace

std::array<std::uint32_t, warp_lanes> sources_of(std::uint32_t bit_order) {
  std::array bits{0U, 1U, 2U, 3U, 4U};
  for (std::uint32_t i = 0; i < bit_order; ++i) std::ranges::next_permutation(bits);
  std::array<std::uint32_t, warp_lanes> sources{};
  for (std::uint32_t lane = 0; lane < warp_lanes; ++lane)
    for (std::size_t bit = 0; bit < bits.size(); ++bit)
      sources[lane] |= (lane >> bit & 1U) << bits[bit];
  return sources;
}

std::string formula_of(std::uint32_t bit_order) {
  const auto sources = sources_of(bit_order);
  std::map<int, std::uint32_t, std::greater<>> masks_by_shift;
  for (std::uint32_t bit = 1; bit < warp_lanes; bit *= 2)
    masks_by_shift[std::countr_zero(sources[bit]) - std::countr_zero(bit)] |= bit;
  const auto term = [](const auto& moved) {
    const auto& [shift, mask] = moved;
    const std::string bits = "(lane & " + std::to_string(mask) + ")";
    return shift == 0 ? bits
                      : bits + (shift > 0 ? " << " : " >> ") + std::to_string(std::abs(shift));
  };
  return joined(masks_by_shift, term, " | ");
}

std::optional<std::uint32_t> morton_width(std::uint32_t bit_order) {
  const auto sources = sources_of(bit_order);
  for (std::uint32_t width = 4; width < warp_lanes; width *= 2) {
    std::array<std::uint32_t, warp_lanes> morton{};
    for (std::uint32_t lane = 0; lane < warp_lanes; ++lane) {
      const auto [column, row] = morton_cell(lane, width);
      morton[lane] = column + (width * row);
    }
    if (morton == sources) return width;
  }
  return std::nullopt;
}

Placing reordered(const Placing& placing, const LaneOrder& order) {
  Placing moved{};
  std::ranges::transform(sources_of(order.bit_order), moved.begin(),
                         [&](std::uint32_t lane) { return placing[lane]; });
  if (order.sorting == Sorting::none) return moved;
  std::ranges::stable_sort(moved, [&](const Spot& a, const Spot& b) {
    return is_before(order.sorting, a.texel, b.texel);
  });
  return moved;
}

std::vector<LaneOrder> other_lane_orders() {
  std::vector<LaneOrder> orders;
  for (std::uint32_t bit_order = 1; bit_order < bit_orders; ++bit_order)
    orders.push_back({bit_order});
  std::ranges::stable_partition(
      orders, [](const LaneOrder& order) { return morton_width(order.bit_order).has_value(); });
  for (const Sorting sorting : {Sorting::rows, Sorting::columns, Sorting::morton})
    orders.push_back({0, sorting});
  return orders;
}

}  // namespace texprobe
