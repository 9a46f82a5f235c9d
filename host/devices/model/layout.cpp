#include "host/devices/model/simulation.hpp"

#include <algorithm>
#include <bit>

namespace texprobe::model {

Layout::Layout(const Hardware& hardware, const Coord& extent) {
  const Coord& line = hardware.line;
  const Coord& sector = hardware.sector;
  if (!hardware.tiled) {
    pitch_texels_ = (std::uint64_t{extent[0]} + line[0] - 1) / line[0] * line[0];
    sector_shift_ = static_cast<std::uint32_t>(std::countr_zero(sector[0]));
    return;
  }
  for (std::size_t axis = 0; axis < parts_.size(); ++axis) parts_[axis].assign(sector[axis], 0);

  // Each further bit of the number doubles the block along one axis.
  std::uint64_t bit = 1;
  const auto double_along = [&](std::size_t axis) {
    std::vector<std::uint64_t>& part = parts_[axis];
    for (std::size_t i = 0, half = part.size(); i < half; ++i) part.push_back(part[i] | bit);
    bit *= 2;
  };
  for (std::size_t axis = 0; axis < parts_.size(); ++axis)
    while (parts_[axis].size() < line[axis]) double_along(axis);
  for (;;) {
    std::size_t shortest = parts_.size();
    for (std::size_t axis = 0; axis < parts_.size(); ++axis) {
      const bool incomplete = parts_[axis].size() < extent[axis];
      if (incomplete &&
          (shortest == parts_.size() || parts_[axis].size() < parts_[shortest].size())) {
        shortest = axis;
      }
    }
    if (shortest == parts_.size()) return;
    double_along(shortest);
  }
}

}  // namespace texprobe::model
