#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "texprobe/names.hpp"
#include "texprobe/path.hpp"

namespace texprobe {

/// What an experiment runs. All but `chase` fill the whole GPU, and are timed launch by launch.
enum class Kernel : std::uint8_t {
  chase,
  /// Streams through an image. A `read` with a rival takes every other texel by the rival's path,
  /// and a `copy` stores to global memory.
  read,
  write,
  copy,
  /// Fetches floats from an image that L1 holds.
  rate,
  /// Reads a small table, with the lanes `spread` across entries that are `stride` apart.
  broadcast,
  /// Writes a whole image in some `Order`.
  store,
  /// Fetches from many small images in rotation.
  handles,
  /// Copies linear memory into an array.
  upload,
  /// The access patterns. Each thread stores the mean of its samples.
  stencil2d,
  stencil3d,
  rotate,
  raymarch,
  gather,
  trace,
  /// Reads the list of a `gather` or a `trace`, and fetches nothing.
  coordinates,
  /// A user's own source.
  source,
  /// As `rate`, from an image of a given `Format`.
  format_rate,
  /// Brings tiles of linear memory into shared memory by some `Method`. Successive lanes put their
  /// texels `stride` apart.
  staging,
  /// Copies an image between the host and the GPU.
  link,
  /// As `store`, into a render buffer of OpenGL.
  gl_store,
  /// Takes that render buffer from OpenGL, and gives it back.
  gl_map
};

template <>
struct Names<Kernel> {
  static constexpr auto noun = "kernel";
  static constexpr std::array values{"chase",       "read",   "write",       "copy",    "rate",
                                     "broadcast",   "store",  "handles",     "upload",  "stencil2d",
                                     "stencil3d",   "rotate", "raymarch",    "gather",  "trace",
                                     "coordinates", "source", "format_rate", "staging", "link",
                                     "gl_store",    "gl_map"};
};

constexpr bool is_pattern(Kernel kernel) {
  return kernel == Kernel::stencil2d || kernel == Kernel::stencil3d || kernel == Kernel::rotate ||
         kernel == Kernel::raymarch || kernel == Kernel::gather || kernel == Kernel::trace;
}

/// Whether `advise` compiles it when it runs.
constexpr bool is_compiled(Kernel kernel) {
  return is_pattern(kernel) || kernel == Kernel::coordinates || kernel == Kernel::source;
}

/// Whether the host's processor and its driver set the pace, which is far less even than a GPU's.
constexpr bool is_paced_by_host(Kernel kernel) {
  return kernel == Kernel::link || kernel == Kernel::gl_map;
}

constexpr bool needs_opengl(Kernel kernel) {
  return kernel == Kernel::gl_store || kernel == Kernel::gl_map;
}

/// `linear` is the hardware's interpolation, and `manual` the kernel's own, from point reads.
/// `gather` returns one channel of the four texels that `linear` would mix.
enum class Filter : std::uint8_t { point, linear, manual, gather };

template <>
struct Names<Filter> {
  static constexpr auto noun = "filter";
  static constexpr std::array values{"point", "linear", "manual", "gather"};
};

/// Where successive threads write: along a row, down a column, across a tile of 8 by 4, along the
/// Morton curve, or each in a run of its own.
enum class Order : std::uint8_t { row, column, tile, morton, run };

template <>
struct Names<Order> {
  static constexpr auto noun = "order";
  static constexpr std::array values{"row", "column", "tile", "morton", "run"};
};

/// Where a kernel finds a texture object: among its parameters, in constant memory, behind a
/// pointer, or behind a pointer that differs in each lane.
enum class Binding : std::uint8_t { parameter, constant, pointer, lane };

template <>
struct Names<Binding> {
  static constexpr auto noun = "binding";
  static constexpr std::array values{"parameter", "constant", "pointer", "lane"};
};

/// How a texel is stored: as floats, as halves, as whole numbers that stand for 0 to 1, or
/// compressed in blocks of 4 by 4.
enum class Format : std::uint8_t {
  f32,
  f32x2,
  f32x4,
  f16,
  f16x2,
  f16x4,
  unorm8,
  unorm8x2,
  unorm8x4,
  unorm16,
  unorm16x2,
  unorm16x4,
  bc1,
  bc3,
  bc4,
  bc5,
  bc7
};

template <>
struct Names<Format> {
  static constexpr auto noun = "format";
  static constexpr std::array values{"f32",       "f32x2",     "f32x4",    "f16",      "f16x2",
                                     "f16x4",     "unorm8",    "unorm8x2", "unorm8x4", "unorm16",
                                     "unorm16x2", "unorm16x4", "bc1",      "bc3",      "bc4",
                                     "bc5",       "bc7"};
};

/// What lies outside an image: its nearest texel, zero, a copy of it, or its mirror image.
enum class Address : std::uint8_t { clamp, border, wrap, mirror };

template <>
struct Names<Address> {
  static constexpr auto noun = "address mode";
  static constexpr std::array values{"clamp", "border", "wrap", "mirror"};
};

/// How a tile gets into shared memory: through registers by a load or a texture fetch, by
/// `cp.async`, or by the tensor copy engine.
enum class Method : std::uint8_t { load, texture, async, tensor };

template <>
struct Names<Method> {
  static constexpr auto noun = "method";
  static constexpr std::array values{"load", "texture", "cp.async", "tensor"};
};

/// From the host to the GPU, or back.
enum class Direction : std::uint8_t { upload, download };

template <>
struct Names<Direction> {
  static constexpr auto noun = "direction";
  static constexpr std::array values{"upload", "download"};
};

/// From `malloc`, or from `cudaMallocHost`.
enum class HostMemory : std::uint8_t { pageable, pinned };

template <>
struct Names<HostMemory> {
  static constexpr auto noun = "kind of host memory";
  static constexpr std::array values{"pageable", "pinned"};
};

/// As an `offset`: each of a warp's fetches has its own.
inline constexpr std::uint32_t any_offset = UINT32_MAX;

/// A source as it is compiled to check results: with one set of macros, and with plain loads.
struct PlainProgram {
  std::shared_ptr<const std::string> code;
  Coord grid{};
  /// What the macros divide each side of the grid by, and so how many items a thread takes.
  Coord items{1, 1, 1};
};

/// The source of a variant. A recording keeps only `digest`, so nothing in one can ever be run.
struct Program {
  /// 0 for one of texprobe's own patterns.
  std::uint32_t digest = 0;
  /// The machine code of this variant.
  std::shared_ptr<const std::string> code;
  /// With its own macros, to count its samples, and with those of the baseline.
  PlainProgram plain;
  PlainProgram baseline;

  bool operator==(const Program& other) const { return digest == other.digest; }
};

/// The coordinates that `gather` and `trace` read. A recording keeps all but `words`.
struct CoordinateList {
  std::uint32_t threads = 0;
  /// Tells one list from another.
  std::uint32_t digest = 0;
  /// For each warp, read and axis in turn, its 32 lanes' coordinates: a whole number, or the bits
  /// of a float if the workload interpolates.
  std::shared_ptr<const std::vector<std::uint32_t>> words;

  bool operator==(const CoordinateList& other) const {
    return threads == other.threads && digest == other.digest;
  }
};

/// The part of an Experiment that describes a whole-GPU kernel.
struct Workload {
  Kernel kernel = Kernel::chase;
  /// The image, in texels.
  Coord extent{1, 1, 1};
  /// For a stream: the lanes of each warp that work.
  std::uint32_t lanes = 32;
  /// For a stream, and also for a chase with a spread: the texels by which warps are misaligned.
  std::uint32_t offset = 0;
  Filter filter = Filter::point;
  /// For `rate`: calls `tex2DLod` or its kin with a constant level of 0, where `tex2D` names none.
  bool level_zero = false;
  /// Each thread's angles, steps or listed reads; for `rate`, the texels side by side in one item.
  std::uint32_t reads = 1;
  /// A stencil's radius, or how far a gather's neighbours lie.
  std::uint32_t reach = 0;
  Order order = Order::row;
  Binding binding = Binding::parameter;
  std::uint32_t objects = 1;
  CoordinateList list;

  /// For a pattern: the sectors that a warp's fetch touches, on average, and the median box around
  /// its lanes. They follow from its coordinates and the measured sector; 0 if that is unknown.
  double warp_sectors = 0;
  Coord warp_span{};

  /// For a variant of `advise`. With 0 `layers`, the image takes no layer.
  Program program{};
  Format format = Format::f32;
  Address address = Address::clamp;
  std::uint32_t layers = 0;
  /// The threads in all, and in a block.
  Coord grid{};
  Coord block{};
  /// Its macros, as "A=1 B=2".
  std::string defines{};
  /// The passes after which the image changes, and an array must be filled again; 0 for never.
  std::uint32_t refill_every = 0;
  /// The baseline gives the results that every variant is held to. It has these macros, and filters
  /// by hand. The image's values are those that this format can hold.
  Format baseline_format = Format::f32;
  std::string baseline_defines{};

  Method method = Method::load;
  Direction direction = Direction::upload;
  HostMemory memory = HostMemory::pageable;

  bool operator==(const Workload&) const = default;
};

}  // namespace texprobe
