#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "evidence/runs.hpp"

/// The sector and the line. Both are found with pairs of texels a power of two apart along one
/// axis: the extent is the least distance at which the two stop belonging together.
namespace texprobe::analysis {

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

/// Empty if hits cannot be told from misses.
std::vector<AxisReach> sector_reach(const IndexedRecording& recording, const Subject& subject);

/// `l1.sector`, if the recording has that sweep.
std::optional<Estimate> estimate_sector(const IndexedRecording& recording, const Subject& subject);

/// `estimate` with the failure of L1's sector, at which the pairs begin, if that failed.
std::optional<Estimate> without_l1_sector(const Estimate& estimate,
                                          const IndexedRecording& recording,
                                          const Subject& subject);

std::optional<SectorMap> sector_map(const IndexedRecording& recording, const Subject& subject);

/// The share of misses among `places` scattered texels, if that many were tried.
std::optional<double> scatter_misses(const IndexedRecording& recording, const Subject& subject,
                                     std::uint32_t places);

/// Empty if the sector is unknown.
std::vector<AxisReach> line_reach(const IndexedRecording& recording, const Subject& subject);

/// `l1.line`, if the recording has that sweep.
std::optional<Estimate> estimate_line(const IndexedRecording& recording, const Subject& subject);

/// The shape in `estimate`, if it has one.
std::optional<Coord> shape_in(const std::optional<Estimate>& estimate);

/// The widest stride known to occupy the cache as fully as reading every texel would: the line,
/// or failing that the sector, or failing that one link.
Coord dense_stride(const IndexedRecording& recording, const Subject& subject);

}  // namespace texprobe::analysis
