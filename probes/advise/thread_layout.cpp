#include "probes/advise/thread_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>

#include "texprobe/detail/lists.hpp"

namespace texprobe::advise {
namespace {

/// For each bit of a thread's number, from the lowest, the axis that it counts along.
std::vector<std::size_t> axes_of_bits(const ThreadLayout& layout) {
  Coord left = layout.block;
  std::vector<std::size_t> axes;
  const auto take = [&](std::size_t axis, std::uint32_t most_bits = 32) {
    for (; most_bits > 0 && left[axis] > 1; --most_bits, left[axis] /= 2) axes.push_back(axis);
  };
  if (layout.order == ThreadOrder::columns) take(1);
  if (layout.order == ThreadOrder::quads)
    for (const std::size_t axis : {0U, 1U}) take(axis, 1);
  while (layout.order == ThreadOrder::morton && volume(left) > 1)
    for (const std::size_t axis : {0U, 1U, 2U}) take(axis, 1);
  for (const std::size_t axis : {0U, 1U, 2U}) take(axis);
  return axes;
}

}  // namespace

std::vector<Coord> blocks_for(const Coord& threads) {
  if (axes_in(threads) == 1) return {{256, 1, 1}, {128, 1, 1}, {512, 1, 1}};
  std::vector<Coord> blocks{{32, 8, 1}, {16, 16, 1}, {8, 16, 1}, {64, 4, 1}, {4, 32, 1}};
  if (threads[2] >= 32) blocks.push_back({8, 8, 4});
  return blocks;
}

std::vector<ThreadLayout> layouts_of(const std::vector<Coord>& blocks) {
  constexpr std::size_t lane_bits = 5;
  std::vector<ThreadLayout> layouts;
  for (const Coord& block : blocks) {
    std::vector<std::vector<std::size_t>> warps;
    for (const ThreadOrder order : all_of<ThreadOrder>()) {
      if (order != ThreadOrder::rows && !std::has_single_bit(volume(block))) break;
      std::vector<std::size_t> axes = axes_of_bits({block, order});
      axes.resize(lane_bits);
      const std::size_t known = warps.size();
      if (find_or_add(warps, axes) == known) find_or_add(layouts, {block, order});
    }
  }
  return layouts;
}

Coord position_of(const ThreadLayout& layout, std::uint32_t number) {
  const Coord& block = layout.block;
  if (layout.order == ThreadOrder::rows)
    return {number % block[0], number / block[0] % block[1], number / block[0] / block[1]};
  Coord position{};
  Coord taken{};
  for (const std::size_t axis : axes_of_bits(layout)) {
    position[axis] |= (number & 1U) << taken[axis]++;
    number >>= 1U;
  }
  return position;
}

std::string position_code(const ThreadLayout& layout, const std::string& number) {
  const Coord& block = layout.block;
  if (layout.order == ThreadOrder::rows && number.empty()) return "  return threadIdx;\n";
  const std::string first = fmt::format(
      "  const unsigned t = {};\n",
      number.empty()
          ? fmt::format("threadIdx.x + {} * (threadIdx.y + {} * threadIdx.z)", block[0], block[1])
          : number);
  if (layout.order == ThreadOrder::rows)
    return first + fmt::format("  return make_uint3(t % {0}, t / {0} % {1}, t / {2} % {3});\n",
                               block[0], block[1], block[0] * block[1], block[2]);
  std::array<std::map<int, std::uint32_t>, 3> masks_by_shift;
  std::array<int, 3> taken{};
  int bit = 0;
  for (const std::size_t axis : axes_of_bits(layout)) {
    masks_by_shift[axis][bit - taken[axis]++] |= 1U << static_cast<unsigned>(bit);
    ++bit;
  }
  const auto formula = [](const std::map<int, std::uint32_t>& masks) -> std::string {
    const auto term = [](const auto& moved) {
      const auto& [shift, mask] = moved;
      return shift == 0 ? fmt::format("(t & {})", mask)
                        : fmt::format("(t & {}) >> {}", mask, shift);
    };
    return masks.empty() ? "0" : joined(masks, term, " | ");
  };
  return first + "  return make_uint3(" +
         joined(masks_by_shift, formula, ",\n                    ") + ");\n";
}

std::string short_shape(const Coord& shape) {
  std::string text = format_shape(shape);
  while (text.ends_with("x1")) text.resize(text.size() - 2);
  return text;
}

std::string layout_text(const ThreadLayout& layout) {
  constexpr std::array orders{"", " in column order", " in 2x2 quads", " in Morton order"};
  return "blocks of " + short_shape(layout.block) + orders[static_cast<std::size_t>(layout.order)];
}

}  // namespace texprobe::advise
