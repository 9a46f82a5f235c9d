#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include "texprobe/names.hpp"

namespace texprobe {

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

template <>
struct Names<Path> {
  static constexpr auto noun = "path";
  static constexpr std::array values{"global",  "ldg",     "tex1d",   "pitch2d",  "array2d",
                                     "array3d", "layered", "surface", "constant", "shared"};
  /// `constant` and `shared` hold small tables outside the cache under study.
  static constexpr std::size_t general = 8;
};

enum class Axis : std::uint8_t { x, y, z };

template <>
struct Names<Axis> {
  static constexpr auto noun = "axis";
  static constexpr std::array values{"x", "y", "z"};
};

/// A position or a shape in texels, as x, y, z. On the layered path z is the layer.
using Coord = std::array<std::uint32_t, 3>;

constexpr std::size_t index_of(Axis axis) { return static_cast<std::size_t>(axis); }

constexpr std::uint64_t volume(const Coord& shape) {
  return std::uint64_t{shape[0]} * shape[1] * shape[2];
}

/// "8x4x1"
inline std::string format_shape(const Coord& shape) {
  return std::to_string(shape[0]) + "x" + std::to_string(shape[1]) + "x" + std::to_string(shape[2]);
}

/// How many coordinates a fetch on `path` takes.
constexpr std::size_t axes_of(Path path) {
  if (path == Path::array3d || path == Path::layered) return 3;
  return path == Path::pitch2d || path == Path::array2d || path == Path::surface ? 2 : 1;
}

/// Whether `path` reads a CUDA array, whose layout is the driver's secret.
constexpr bool is_array(Path path) { return axes_of(path) > 1 && path != Path::pitch2d; }

}  // namespace texprobe
