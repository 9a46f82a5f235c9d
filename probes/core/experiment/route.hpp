#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "analysis/random.hpp"
#include "probes/core/experiment/chase.hpp"

namespace texprobe {

/// Lanes that lie apart leave gaps, which this many shifted copies of the warp's pattern fill.
constexpr std::uint32_t shifts_for(std::uint32_t spread) {
  return std::bit_floor(std::max(1U, spread / warp_lanes));
}

/// The fetches with which a whole warp reads one link. Narrow texels hold a piece of it each, and
/// the pieces lie in as many copies of the image, so that each is a fetch like any other.
constexpr std::uint32_t pieces_of(const Chase& experiment) {
  return experiment.spread == 0 ? 1 : link_texels(experiment.texel_bytes);
}

/// How many places the footprint of `experiment` holds. For a whole warp, a place is one link, and
/// the footprint takes in the texels that a spread short of a power of two leaves out.
constexpr std::uint64_t places_in_footprint(const Chase& experiment) {
  const std::uint64_t texels =
      experiment.spread == 0 ? volume(experiment.stride)
                             : std::bit_ceil(experiment.spread) / shifts_for(experiment.spread);
  return experiment.footprint_bytes / experiment.texel_bytes / texels / pieces_of(experiment);
}

/// The texel that an experiment's chain fetches at each position.
///
/// Position p links to position p + 1 and the last to the first, so the chain is one cycle by
/// construction. The GPU lays the chain with this class, the host predicts its end with it, and
/// the model walks it.
class Route {
 public:
  /// `experiment` must have passed `check_chase`.
  explicit constexpr Route(const Chase& experiment)
      : places_{static_cast<std::uint32_t>(places_in_footprint(experiment))},
        order_{places_, experiment.seed},
        shuffled_{experiment.walk == Walk::random},
        stride_{experiment.stride},
        partner_{experiment.partner},
        lag_{experiment.partner_lag},
        box_{experiment.neighbours},
        link_texels_{link_texels(experiment.texel_bytes)},
        paired_{partner_ != Coord{} || box_ != Coord{}},
        spread_{experiment.spread},
        axis_{index_of(experiment.axis)},
        offset_{experiment.offset},
        pieces_{pieces_of(experiment)},
        last_axis_{axes_of(experiment.path) - 1} {
    if (spread_ != 0) {
      stride_[axis_] = std::bit_ceil(spread_);
      shifts_ = shifts_for(spread_);
    }
    share_out_bits(experiment);
    // A texel holds one link, so places must not overlap. In linear memory each therefore starts a
    // little later than the one before it, and in an image each row or column has its own offset.
    if (offset_ == any_offset && axes_of(experiment.path) == 1) {
      stride_[0] += shifts_;
      offset_ = 0;
    }
    // The copies are as far apart as the longest line, or a multiple, so that all are aligned
    // alike.
    const std::uint32_t unit = last_axis_ == 0 ? most_line_texels : most_line_rows;
    piece_distance_ =
        static_cast<std::uint32_t>((copy_extent(last_axis_) + unit - 1) / unit * unit);
    if (experiment.places != 0) places_ = std::min(places_, experiment.places);
  }

  /// The links in one lap.
  [[nodiscard]] constexpr std::uint32_t length() const { return paired_ ? 2 * places_ : places_; }

  [[nodiscard]] constexpr std::uint32_t lanes() const { return spread_ == 0 ? 1 : warp_lanes; }

  /// The texels along `axis` of the box that holds the whole footprint.
  [[nodiscard]] constexpr std::uint64_t extent(std::size_t axis) const {
    return copy_extent(axis) +
           (axis == last_axis_ ? std::uint64_t{pieces_ - 1} * piece_distance_ : 0);
  }

  [[nodiscard]] constexpr std::uint32_t pieces() const { return pieces_; }

  /// The texel with the `i`-th piece of the link that starts at `first`. A lone lane finds them
  /// side by side, in the sector that it has just brought in.
  [[nodiscard]] constexpr Coord piece(Coord first, std::uint32_t i) const {
    first[spread_ == 0 ? 0 : last_axis_] += spread_ == 0 ? i : i * piece_distance_;
    return first;
  }

  /// Where `warp` of `warps` starts.
  [[nodiscard]] constexpr std::uint32_t start(std::uint32_t warp, std::uint32_t warps) const {
    return static_cast<std::uint32_t>(std::uint64_t{warp} * length() / warps);
  }

  /// The texel that lane 0 fetches at `position`, which is below `length()`.
  [[nodiscard]] constexpr Coord at(std::uint32_t position) const {
    if (!paired_) return origin(position);
    const std::uint32_t within = position % (2 * lag_);
    const std::uint32_t visit = (position / (2 * lag_) * lag_) + (within % lag_);
    Coord texel = origin(visit);
    if (within < lag_) return texel;
    const Coord offset = partner(visit);
    for (std::size_t axis = 0; axis < texel.size(); ++axis) texel[axis] += offset[axis];
    return texel;
  }

  /// The texel that `lane` fetches while lane 0 fetches `first`.
  [[nodiscard]] constexpr Coord for_lane(Coord first, std::uint32_t lane) const {
    first[axis_] += static_cast<std::uint32_t>(std::uint64_t{lane} * spread_ / warp_lanes);
    return first;
  }

  /// How far the second fetch in the `visit`-th place lies from the first.
  [[nodiscard]] constexpr Coord partner(std::uint32_t visit) const {
    if (box_[0] == 0) return partner_;
    const std::uint32_t width = box_[0] / link_texels_;
    const std::uint32_t cell = 1 + (visit % (width * box_[1] * box_[2] - 1));
    return {cell % width * link_texels_, cell / width % box_[1], cell / width / box_[1]};
  }

 private:
  /// A pitched image keeps rows of this length until it has this many. Its first places are then
  /// contiguous in memory as well as compact, and its height stays within every GPU's limit.
  static constexpr std::uint64_t pitched_row_bytes = 1024;
  static constexpr std::uint64_t pitched_rows = 8192;

  /// No line or tile is longer than this along any axis, so larger offsets would show nothing new.
  static constexpr std::uint32_t most_offset_choices = 128;

  static constexpr std::uint32_t most_line_texels = 512;
  static constexpr std::uint32_t most_line_rows = 4;

  [[nodiscard]] constexpr std::uint64_t copy_extent(std::size_t axis) const {
    if (axis != axis_) return aligned_extent(axis);
    return aligned_extent(axis) + (offset_ == any_offset ? offset_choices() : offset_);
  }

  [[nodiscard]] constexpr std::uint32_t offset_choices() const {
    return std::min(stride_[axis_], std::uint32_t{most_offset_choices});
  }

  [[nodiscard]] constexpr std::uint64_t aligned_extent(std::size_t axis) const {
    const std::uint64_t indices = std::uint64_t{1} << std::popcount(masks_[axis]);
    return std::max<std::uint64_t>(1, axis == axis_ ? indices / shifts_ : indices) * stride_[axis];
  }

  /// Each bit of a place's number belongs to one axis: to the one that is shortest so far. Any
  /// first n places then form a compact block, which wastes no lines in a tiled layout.
  constexpr void share_out_bits(const Chase& experiment) {
    const std::size_t axes =
        std::min<std::size_t>(axes_of(experiment.path), experiment.flat ? 2 : 3);
    const bool pitched = memory_of(experiment.path) == Memory::pitched;
    for (std::uint32_t bit = 0; (std::uint64_t{1} << bit) < places_; ++bit) {
      std::size_t shortest = 0;
      for (std::size_t axis = 1; axis < axes; ++axis)
        if (covered(axis) < covered(shortest)) shortest = axis;
      if (pitched && covered(1) < pitched_rows) shortest = 1;
      if (pitched && covered(0) * experiment.texel_bytes < pitched_row_bytes) shortest = 0;
      masks_[shortest] |= 1U << bit;
    }
  }

  /// The unbroken run of texels that the places so far cover along `axis`.
  [[nodiscard]] constexpr std::uint64_t covered(std::size_t axis) const {
    const std::uint64_t indices = std::uint64_t{1} << std::popcount(masks_[axis]);
    return axis == axis_ && indices < shifts_ ? indices : aligned_extent(axis);
  }

  [[nodiscard]] constexpr Coord origin(std::uint32_t visit) const {
    const std::uint32_t place = shuffled_ ? order_(visit) : visit;
    Coord texel{};
    for (std::size_t axis = 0; axis < texel.size(); ++axis) {
      const std::uint32_t index = gather_bits(place, masks_[axis]);
      const std::uint32_t shifts = axis == axis_ ? shifts_ : 1;
      texel[axis] = (index / shifts * stride_[axis]) + (index % shifts);
    }
    texel[axis_] +=
        offset_ == any_offset
            ? static_cast<std::uint32_t>(scramble(place & ~masks_[axis_])) % offset_choices()
            : offset_;
    return texel;
  }

  /// The bits of `value` that `mask` selects, moved together.
  static constexpr std::uint32_t gather_bits(std::uint32_t value, std::uint32_t mask) {
    if ((mask & (mask + 1)) == 0) return value & mask;
    std::uint32_t gathered = 0;
    for (std::uint32_t bit = 1; mask != 0; bit *= 2, mask &= mask - 1)
      gathered |= (value & mask & (0 - mask)) != 0 ? bit : 0;
    return gathered;
  }

  std::uint32_t places_;
  Permutation order_;
  bool shuffled_;
  Coord stride_;
  Coord partner_;
  std::uint32_t lag_;
  Coord box_;
  std::uint32_t link_texels_;
  bool paired_;
  std::uint32_t spread_;
  std::size_t axis_;
  std::uint32_t offset_;
  std::uint32_t pieces_;
  std::size_t last_axis_;
  std::uint32_t piece_distance_ = 0;
  std::uint32_t shifts_ = 1;
  Coord masks_{};
};

}  // namespace texprobe
