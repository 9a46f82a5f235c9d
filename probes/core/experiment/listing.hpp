#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "analysis/modes.hpp"
#include "probes/core/experiment/chase.hpp"
#include "probes/core/experiment/measurement.hpp"

/// A chase that follows a list. The devices and the analysis all read one through these.
namespace texprobe {

/// Places of a list. In the lists that the search for sets makes, a place is a line of the cache.
using Lines = std::vector<std::uint32_t>;

/// At 1,000 cycles each they take 200 ms at 1 GHz.
inline constexpr std::uint32_t max_listed_fetches = 200'000;

/// Linear memory starts at a multiple of this, so that the low bits of a texel's number are those
/// of its address.
inline constexpr std::uint64_t listed_alignment_bytes = std::uint64_t{1} << 28U;

inline bool is_listed(const Chase& e) { return !e.listed.empty(); }

/// The text of `Chase::listed` for `places`, which are more than none.
std::string list_text(std::span<const std::uint32_t> places);

/// The places of such a text. Throws InputError for more than `most`, or for one from `places` up.
std::vector<std::uint32_t> places_in(std::string_view list, std::uint64_t places,
                                     std::uint32_t most);

/// How many places the list of `e` has. Throws InputError unless all lie within its image.
std::uint64_t listed_count(const Chase& e);

/// The place of each fetch of `e`, in order.
std::vector<std::uint32_t> fetches_of(const Chase& e);

inline Coord padded(const Chase& e, Coord texel) {
  if (e.period != 0) texel[index_of(e.axis)] += texel[index_of(e.axis)] / e.period * e.padding;
  return texel;
}

/// The first texel of a `place` of `e`.
inline Coord texel_of(const Chase& e, std::uint32_t place) {
  const std::uint32_t row = place / e.image[0];
  return padded(e, {place % e.image[0] * e.stride[0], row % e.image[1] * e.stride[1],
                    row / e.image[1] * e.stride[2]});
}

/// The texels along each axis of the image of `e`.
inline Coord listed_extent(const Chase& e) {
  return padded(e, {e.image[0] * e.stride[0], e.image[1] * e.stride[1], e.image[2] * e.stride[2]});
}

/// Keeps in `measurement` what `e` asks for of the `cycles` of its fetches.
void keep_times(const Chase& e, std::span<const std::uint32_t> cycles, Measurement& measurement);

/// Which fetches were slow: as they were marked, or else by `threshold_cycles`. Throws InputError
/// if the marks are not one for each fetch.
Misses slow_fetches(const Chase& e, const Measurement& measurement,
                    std::uint32_t threshold_cycles = 0);

}  // namespace texprobe
