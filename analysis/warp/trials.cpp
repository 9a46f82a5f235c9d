#include "analysis/warp/trials.hpp"

#include <algorithm>

#include "analysis/random.hpp"

namespace texprobe {
namespace {

/// In `weight_steps` of a texel. Whole numbers make the same placings with every compiler.
using Offset = std::array<std::int64_t, 3>;
using Offsets = std::array<Offset, warp_lanes>;

constexpr std::int64_t one_texel = weight_steps;

/// Draws the shapes that warps of real kernels have, in an image of two or three axes.
class Shapes {
 public:
  Shapes(Random& random, std::size_t axes) : random_{&random}, axes_{axes} {}

  Offsets any() {
    switch (below(8)) {
      case 0: return strided();
      case 1: return shuffled();
      case 2: return shared();
      case 3:
      case 4: return boxed();
      default: return turned();
    }
  }

 private:
  std::int64_t below(std::int64_t bound) {
    return static_cast<std::int64_t>(random_->below(static_cast<std::uint64_t>(bound)));
  }

  /// A tile of any width, whose next column and next row lie `across` and `down`.
  Offsets tile(const Offset& across, const Offset& down) {
    const std::uint32_t width = 1U << below(6);
    const bool morton = below(4) == 0;
    Offsets lanes{};
    for (std::uint32_t lane = 0; lane < warp_lanes; ++lane) {
      const auto [column, row] =
          morton ? morton_cell(lane, width) : std::array{lane % width, lane / width};
      for (std::size_t axis = 0; axis < axes_; ++axis)
        lanes[lane][axis] = (column * across[axis]) + (row * down[axis]);
    }
    return lanes;
  }

  /// A tile at any angle, magnified or reduced up to four times.
  Offsets turned() {
    const std::int64_t reach = (one_texel / 2) << below(4);
    const auto step = [&] { return below((2 * reach) + 1) - reach; };
    const Offset across{step(), step(), step()};
    return tile(across, {-across[1], across[0], step()});
  }

  Offsets strided() {
    const Offset across{one_texel * (1 + below(9)), 0, 0};
    Offset down{};
    const std::size_t axis = 1 + random_->below(axes_ - 1);
    down[axis] = one_texel * (1 + below(4));
    return tile(across, down);
  }

  Offsets shuffled() {
    Offsets lanes = tile({one_texel, 0, 0}, {0, one_texel, 0});
    for (std::size_t lane = 1; lane < lanes.size(); ++lane)
      std::swap(lanes[lane], lanes[random_->below(lane + 1)]);
    return lanes;
  }

  Offsets boxed() {
    const Offset box{2 << below(7), 1 << below(6), 1 << below(4)};
    Offsets lanes{};
    for (Offset& lane : lanes)
      for (std::size_t axis = 0; axis < axes_; ++axis) lane[axis] = below(box[axis] * one_texel);
    return lanes;
  }

  /// A few texels, each read by neighbouring lanes or dealt round them.
  Offsets shared() {
    const Offsets texels = boxed();
    const std::size_t count = std::size_t{2} << below(4);
    const bool dealt = below(2) == 0;
    Offsets lanes{};
    for (std::size_t lane = 0; lane < lanes.size(); ++lane)
      lanes[lane] = texels[dealt ? lane % count : lane * count / warp_lanes];
    return lanes;
  }

  Random* random_;
  std::size_t axes_;
};

Placing drawn_placing(std::uint32_t number, const Canvas& canvas) {
  Random random{scramble(canvas.seed) + number};
  const bool linear = canvas.extent[1] == 1;
  Coord extent = canvas.extent;
  if (linear) {
    // Half of the images have rows that start on a line's boundary.
    const std::uint32_t multiple = random.below(2) == 0 ? 32 : 1;
    extent[0] = (512 + static_cast<std::uint32_t>(random.below(3584))) / multiple * multiple;
    extent[1] = canvas.extent[0] / extent[0];
  }
  const std::size_t axes = axes_in(extent);
  const Offsets offsets = Shapes{random, axes}.any();
  const std::int64_t alignment = random.below(4) == 0 ? 32 : 1;
  Placing placing{};
  for (std::size_t axis = 0; axis < axes; ++axis) {
    const std::uint32_t side = extent[axis];
    std::int64_t origin = static_cast<std::int64_t>((side / 4) + random.below(side / 2)) /
                          alignment * alignment * one_texel;
    if (random.below(8) != 0) origin += static_cast<std::int64_t>(random.below(weight_steps));
    for (std::size_t lane = 0; lane < placing.size(); ++lane) {
      const std::int64_t at =
          std::clamp<std::int64_t>(origin + offsets[lane][axis], 0, (side - 2) * one_texel);
      placing[lane].texel[axis] = static_cast<std::uint32_t>(at / one_texel);
      if (axis < canvas.filtered_axes)
        placing[lane].beyond[axis] = static_cast<std::uint32_t>(at % one_texel);
    }
  }
  if (linear)
    for (Spot& spot : placing) spot.texel = {number_of_texel(spot.texel, extent), 0, 0};
  return placing;
}

}  // namespace

std::vector<std::uint32_t> paired_texels(const Trial& trial, const Canvas& canvas) {
  std::vector<std::uint32_t> texels = trial.texels;
  for (std::uint32_t i = 0; i < trial.count; ++i) {
    texels.push_back(static_cast<std::uint32_t>(scramble(scramble(canvas.seed) + trial.first + i) %
                                                volume(canvas.extent)));
  }
  return texels;
}

std::vector<Placing> placings_of(const Trial& trial, const Canvas& canvas) {
  std::vector<Placing> placings;
  placings.reserve(trial.count + trial.texels.size());
  if (trial.lane_bit == 0) {
    for (std::uint32_t i = 0; i < trial.count; ++i)
      placings.push_back(drawn_placing(trial.first + i, canvas));
    return placings;
  }
  for (const std::uint32_t number : paired_texels(trial, canvas)) {
    const Coord other = texel_numbered(number, canvas.extent);
    Placing& placing = placings.emplace_back();
    for (std::uint32_t lane = 0; lane < warp_lanes; ++lane)
      if ((lane & trial.lane_bit) != 0) placing[lane].texel = other;
  }
  return placings;
}

std::array<std::uint32_t, 2> morton_cell(std::uint32_t lane, std::uint32_t width) {
  const std::array sides{width, warp_lanes / width};
  std::array<std::uint32_t, 2> cell{};
  std::array<std::uint32_t, 2> filled{1, 1};
  for (std::uint32_t bit = 1; bit < warp_lanes; bit *= 2) {
    const bool down = filled[0] == sides[0] || (filled[1] < filled[0] && filled[1] < sides[1]);
    const std::size_t axis = down ? 1 : 0;
    if ((lane & bit) != 0) cell[axis] += filled[axis];
    filled[axis] *= 2;
  }
  return cell;
}

}  // namespace texprobe
