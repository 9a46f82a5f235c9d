#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "analysis/warp/rule.hpp"

/// The placings with which a warp's rule is found and tested. Recordings keep only their numbers,
/// so what a number stands for must never change.
namespace texprobe {

/// The image in which they lie.
struct Canvas {
  /// Its sides are powers of two, so the bits of a texel's number are those of its coordinates.
  Coord extent{1, 1, 1};
  std::size_t filtered_axes = 0;
  std::uint64_t seed = 1;

  bool operator==(const Canvas&) const = default;
};

/// A batch of placings.
struct Trial {
  Level level = Level::l1;
  /// If not zero, each placing is a pair: lanes whose number has this bit read one texel, and the
  /// others texel 0. Otherwise the placings are like those of real kernels.
  std::uint32_t lane_bit = 0;
  /// They are drawn at random, and numbered.
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  /// Instead, the number of each pair's other texel.
  std::vector<std::uint32_t> texels{};

  bool operator==(const Trial&) const = default;
};

/// Gives the cycles of each placing of a trial, or throws.
using TrialTimer = std::function<std::vector<double>(const Trial&)>;

/// Texels are numbered row by row.
constexpr Coord texel_numbered(std::uint32_t number, const Coord& extent) {
  const std::uint32_t row = number / extent[0];
  return {number % extent[0], row % extent[1], row / extent[1]};
}

constexpr std::uint32_t number_of_texel(const Coord& texel, const Coord& extent) {
  return texel[0] + (extent[0] * (texel[1] + (extent[1] * texel[2])));
}

/// The number of the other texel of each pair of `trial`.
std::vector<std::uint32_t> paired_texels(const Trial& trial, const Canvas& canvas);

std::vector<Placing> placings_of(const Trial& trial, const Canvas& canvas);

/// The column and the row of `lane` in a tile of `width` that is filled in Morton order.
std::array<std::uint32_t, 2> morton_cell(std::uint32_t lane, std::uint32_t width);

}  // namespace texprobe
