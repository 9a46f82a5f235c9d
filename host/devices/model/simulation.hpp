#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "host/devices/model/simulated_device.hpp"
#include "probes/core/experiment/route.hpp"

/// The parts of the model: its checks, its layout of texels, its L2, and one simulated SM.
namespace texprobe::model {

/// Throws InputError, naming the key, unless `parameters` describe a cache that can be built.
void check_parameters(const ModelParameters& parameters);

inline constexpr std::uint32_t page_bytes = 2 * mib;

/// Another process's turn: a millisecond or so.
inline constexpr std::uint64_t interrupt_cycles = 2'000'000;

/// A hash to `bits` bits for units whose shape is `next`. Each bit has one of the lowest bits of
/// the unit's position to itself, so that a compact block spreads evenly. With `random`, it also
/// takes in half of the higher ones.
std::vector<Coord> draw_hash(std::uint32_t bits, Coord next, const Subject& subject,
                             Random* random);

/// The line and the sector of a model, in texels.
std::pair<Coord, Coord> shapes_of(const ModelParameters& p, const Subject& subject);

/// The sets of a model that has a hash.
std::uint32_t hashed_sets(const ModelParameters& p);

/// Where the texels of an image lie: row by row, or in tiles of one line in Z-order.
class Layout {
 public:
  Layout(const Hardware& hardware, const Coord& extent);

  /// The number of the sector that holds `texel`. A line's sectors have consecutive numbers.
  [[nodiscard]] std::uint64_t sector_of(const Coord& texel) const {
    if (parts_[0].empty()) return (texel[0] + (texel[1] * pitch_texels_)) >> sector_shift_;
    return parts_[0][texel[0]] | parts_[1][texel[1]] | parts_[2][texel[2]];
  }

 private:
  std::uint64_t pitch_texels_ = 0;
  std::uint32_t sector_shift_ = 0;
  /// For an array: the bits that each coordinate contributes to the sector's number.
  std::array<std::vector<std::uint64_t>, 3> parts_;
};

/// A fully associative L2, with the lines and sectors of L1. Its oldest line makes room.
class L2 {
 public:
  L2(const Hardware& hardware, std::uint32_t texel_bytes);

  /// Leaves it as reading the whole chain of `e` does.
  void warm(const Chase& e, const Route& route, const Layout& layout);

  /// Whether `sector` was present. Afterwards it is.
  bool access(std::uint64_t sector);

 private:
  struct Line {
    std::int64_t arrival = 0;
    std::uint32_t sectors = 0;
  };

  std::uint64_t sectors_in_line_;
  std::uint64_t line_bytes_;
  std::int64_t capacity_;
  /// The whole chain fits and has been read, so nothing needs to be looked up.
  bool holds_all_ = false;
  std::int64_t arrivals_ = 0;
  /// Lines that have been evicted stay here, and their age tells them apart.
  std::unordered_map<std::uint64_t, Line> lines_;
};

/// Runs `experiment` on one simulated SM.
Measurement simulate(const Hardware& hardware, const Chase& experiment, std::uint64_t seed);
Measurement simulate(const WarpHardware& hardware, const warp::Placings& experiment,
                     std::uint64_t seed);

}  // namespace texprobe::model
