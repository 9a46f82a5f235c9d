#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include "texprobe/detail/names.hpp"

namespace texprobe {

inline constexpr std::uint32_t warp_lanes = 32;

/// A link of a chain is 32 bits, so narrower texels hold one link between them, side by side.
inline constexpr std::uint32_t link_bytes = 4;

constexpr std::uint32_t link_texels(std::uint32_t texel_bytes) {
  return texel_bytes < link_bytes ? link_bytes / texel_bytes : 1;
}

/// Where the data are meant to be, from near to far. `l1` experiments run side by side on separate
/// SMs. The others run alone: `l2` after its SM has read the chain, `dram` after L2 was emptied.
enum class Level : std::uint8_t { l1, l2, dram };
constexpr auto names_of(Level /*tag*/) { return named("level", "l1", "l2", "dram"); }

/// The order in which a chain visits its places.
enum class Walk : std::uint8_t { sequential, random };
constexpr auto names_of(Walk /*tag*/) { return named("walk", "sequential", "random"); }

/// The way a kernel reads memory.
enum class Path : std::uint8_t {
  global,
  ldg,
  tex1d,
  pitch2d,
  array2d,
  array3d,
  layered,
  surface,
  constant,
  shared
};

/// What a path reads. The last three are CUDA arrays; a `table` lies outside the cache under study.
enum class Memory : std::uint8_t { table, linear, pitched, flat_array, deep_array, layered_array };

/// All that the checks, the help, the devices and the probes know of a path.
struct PathTraits {
  enum Ability : std::uint8_t {
    texture = 1,
    interpolates = 2,
    writes = 4,
    own_caches = 8,
    uncached = 16
  };

  const char* name = nullptr;
  std::size_t axes = 0;
  Memory memory = Memory::table;
  unsigned abilities = 0;
};

constexpr PathTraits traits_of(Path path) {
  using enum PathTraits::Ability;
  switch (path) {
    case Path::global: return {"global", 1, Memory::linear, writes};
    case Path::ldg: return {"ldg", 1, Memory::linear};
    case Path::tex1d: return {"tex1d", 1, Memory::linear, texture};
    case Path::pitch2d: return {"pitch2d", 2, Memory::pitched, texture | interpolates};
    case Path::array2d: return {"array2d", 2, Memory::flat_array, texture | interpolates};
    case Path::array3d: return {"array3d", 3, Memory::deep_array, texture | interpolates};
    case Path::layered: return {"layered", 3, Memory::layered_array, texture};
    case Path::surface: return {"surface", 2, Memory::flat_array, writes};
    case Path::constant: return {"constant", 1, Memory::table, own_caches};
    case Path::shared: return {"shared", 1, Memory::table, uncached};
  }
  return {};
}

/// How many coordinates a fetch on `path` takes.
constexpr std::size_t axes_of(Path path) { return traits_of(path).axes; }
constexpr Memory memory_of(Path path) { return traits_of(path).memory; }
constexpr bool goes_through_l1(Path path) { return memory_of(path) != Memory::table; }
constexpr bool is_linear(Path path) { return memory_of(path) == Memory::linear; }
/// Whether `path` reads a CUDA array, whose layout is the driver's secret.
constexpr bool is_array(Path path) {
  return axes_of(path) > 1 && memory_of(path) != Memory::pitched;
}

constexpr bool has_ability(Path path, PathTraits::Ability ability) {
  return (traits_of(path).abilities & ability) != 0;
}
constexpr bool is_texture(Path path) { return has_ability(path, PathTraits::texture); }
constexpr bool can_write(Path path) { return has_ability(path, PathTraits::writes); }
/// Whether the hardware can interpolate along every axis of `path`.
constexpr bool can_filter(Path path) { return has_ability(path, PathTraits::interpolates); }
/// Whether `path` has two small caches to itself, which are then what `l1` and `l2` name.
constexpr bool has_own_caches(Path path) { return has_ability(path, PathTraits::own_caches); }
/// Whether `path` reads the SM's own banked memory, which takes the carve-out and never misses.
constexpr bool is_uncached(Path path) { return has_ability(path, PathTraits::uncached); }

/// How many paths there are of which `holds` is true.
constexpr std::size_t count_paths(bool (*holds)(Path)) {
  std::size_t count = 0;
  for (std::size_t i = 0; axes_of(static_cast<Path>(i)) > 0; ++i)
    count += holds(static_cast<Path>(i)) ? 1 : 0;
  return count;
}

constexpr auto names_of(Path /*tag*/) {
  Names<count_paths([](Path) { return true; })> names{"path", {}};
  for (std::size_t i = 0; i < names.values.size(); ++i)
    names.values[i] = traits_of(static_cast<Path>(i)).name;
  return names;
}
constexpr bool is_general(Path path) { return goes_through_l1(path); }

enum class Axis : std::uint8_t { x, y, z };
constexpr auto names_of(Axis /*tag*/) { return named("axis", "x", "y", "z"); }

/// A position or a shape in texels, as x, y, z. On the layered path z is the layer.
using Coord = std::array<std::uint32_t, 3>;

constexpr std::size_t index_of(Axis axis) { return static_cast<std::size_t>(axis); }

constexpr std::uint64_t volume(const Coord& shape) {
  return std::uint64_t{shape[0]} * shape[1] * shape[2];
}

/// 1, 2 or 3: the last axis along which an image is longer than one texel.
constexpr std::size_t axes_in(const Coord& extent) {
  if (extent[2] > 1) return 3;
  return extent[1] > 1 ? 2 : 1;
}

/// "8x4x1"
inline std::string format_shape(const Coord& shape) {
  return std::to_string(shape[0]) + "x" + std::to_string(shape[1]) + "x" + std::to_string(shape[2]);
}

}  // namespace texprobe
