#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "probes/core/estimate/runs.hpp"

/// The sector and the line. Both are found with pairs of texels a power of two apart along one
/// axis: the extent is the least distance at which the two stop belonging together.
namespace texprobe {

enum class Pairing : std::uint8_t { untried, together, apart, unclear };

/// Judges pairs by where they lie between what they would show together, at 0, and apart, at 1.
Pairing pairing_at(double position);

/// How far the pairs along one axis have come.
struct AxisReach {
  /// The least distance not known to be `together`.
  std::uint32_t distance = 0;
  Pairing pairing = Pairing::untried;
};

/// The runs among `pairs` whose partners lie `distance` along `axis`.
Runs pairs_at(const Runs& pairs, std::size_t axis, std::uint32_t distance);

/// Doubles the distance along each axis, from that in `start`, while `judge` calls the pairs there
/// `together`. Returns one reach for each axis of `subject`.
template <class Judge>
std::vector<AxisReach> reach_of(const Runs& pairs, const Subject& subject, const Coord& start,
                                Judge judge) {
  std::vector<AxisReach> reaches;
  for (std::size_t axis = 0; axis < axes_of(subject.path); ++axis) {
    AxisReach reach{.distance = start[axis]};
    for (;; reach.distance *= 2) {
      const Runs runs = pairs_at(pairs, axis, reach.distance);
      reach.pairing = runs.quiet.empty() ? Pairing::untried : judge(runs);
      if (reach.pairing != Pairing::together) break;
    }
    reaches.push_back(reach);
  }
  return reaches;
}

/// Concludes `estimate` with the shape that `reaches` mark out, if each of them ended `apart`.
Estimate shape_from(Estimate estimate, const std::vector<AxisReach>& reaches, const Runs& pairs);

}  // namespace texprobe
