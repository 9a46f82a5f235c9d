#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "kinds.hpp"
#include "texprobe/device.hpp"
#include "texprobe/units.hpp"
#include "variants.hpp"

/// What makes an experiment possible. Each check throws an InputError that names the cause.
namespace texprobe {

/// Texels in one chain. One SM reads them all to warm L2, in under 200 ms at 1 GHz.
inline constexpr std::uint64_t max_chain_texels = std::uint64_t{1} << 24U;

/// Two of these, and what the chases keep, fit into 3 GiB.
inline constexpr std::uint64_t max_workload_bytes = gib;

/// A stream is cut into four parts, none of which may be narrower than a warp at its widest stride.
inline constexpr std::uint64_t least_stream_bytes = 16 * kib;

/// With lanes further apart a stream would skip lines, and a nearer level could hold the rest.
inline constexpr std::uint64_t max_stream_stride_bytes = 128;

/// The table of a broadcast has 3 x 3 x 3 entries, and more behind them for lanes that diverge.
inline constexpr std::uint32_t table_entries = 27;
inline constexpr std::uint64_t max_table_bytes = 32 * kib;

/// The memory that a chase can have on `constant`, which is all that a kernel may declare, and on
/// `shared`, where every block that fills an SM needs its own.
constexpr std::uint64_t chased_table_bytes(Path path) {
  return path == Path::constant ? 64 * kib : 16 * kib;
}

/// On `constant`, `l1` and `l2` name the two caches that it has to itself.
constexpr Level furthest_level(Path path) {
  if (path == Path::shared) return Level::l1;
  return path == Path::constant ? Level::l2 : Level::dram;
}

/// What a block of `staging` brings into shared memory at a time.
inline constexpr std::uint32_t tile_bytes = 16 * kib;

/// The texels that a thread writes in the order `run`.
inline constexpr std::uint32_t run_texels = 100;

/// Each of the images that `handles` rotates through.
inline constexpr Coord object_extent{32, 8, 1};
inline constexpr std::uint32_t max_objects = 16384;
/// A kernel has 4 KiB of parameters and 64 KiB of constant memory, and a handle is 8 bytes.
inline constexpr std::uint32_t max_parameter_objects = 256;
inline constexpr std::uint32_t max_constant_objects = 8192;

inline constexpr std::uint32_t max_pattern_reads = 4096;
inline constexpr std::uint32_t max_stencil_radius = 64;
/// The slowest path takes about a second over a dozen passes of this many.
inline constexpr std::uint64_t max_pattern_samples = std::uint64_t{1} << 30U;
/// A grid has at most this many blocks along y and z.
inline constexpr std::uint32_t max_pattern_side = 65535;

/// The entries that a broadcast's table needs.
constexpr std::uint64_t entries_of(const WholeGpu& e) {
  return table_entries + (std::uint64_t{e.spread - 1} * e.stride[0]);
}

/// Whether a path can read an image, by their numbers of axes. Linear paths take it row by row.
constexpr bool suits(std::size_t path_axes, std::size_t image_axes) {
  return path_axes == 1 || path_axes == image_axes;
}

/// The image as `e`'s path sees it: a linear path has all the rows end to end.
constexpr Coord extent_on_path(const Experiment& e) {
  const Coord extent = with_layers(e.workload);
  // In a stack of layers, a row of zeros lies between each and the next.
  if (axes_of(e.path) == 2 && e.workload.layers > 0)
    return {extent[0], ((extent[1] + 1) * extent[2]) - 1, 1};
  if (axes_of(e.path) == 1) return {static_cast<std::uint32_t>(volume(extent)), 1, 1};
  return {extent[0], extent[1], axes_of(e.path) == 3 ? extent[2] : 1};
}

constexpr bool can_hold_table(Path path) { return axes_of(path) == 1; }
/// The three kinds of memory that the host can copy an image into.
constexpr bool takes_copies(Path path) {
  return path == Path::global || path == Path::pitch2d || path == Path::array2d;
}
constexpr Path path_of(Method method) {
  return method == Method::texture ? Path::tex1d : Path::global;
}
constexpr bool is_image_texture(Path path) { return is_texture(path) && axes_of(path) > 1; }
/// Whether the hardware can interpolate the image of `w` on `path`. It never mixes layers.
constexpr bool filters_in_hardware(Path path, const Workload& w) {
  return w.layers > 0 ? is_image_texture(path) : can_filter(path);
}

inline void demand(bool holds, std::string_view fault) {
  if (!holds) throw InputError(std::string{fault});
}

/// The same for a check of every run, whose message would cost more than the check does.
void demand(bool holds, const std::invocable auto& fault) {
  if (!holds) throw InputError(fault());
}

std::vector<Path> paths_where(bool (*holds)(Path));

/// "global, ldg or tex1d"
std::string linear_paths_text();

/// The smallest carve-out of `source` that is at least `asked_bytes`.
std::uint32_t granted_carveout(std::uint32_t asked_bytes, const Source& source);

void check_texel_bytes(std::uint64_t texel_bytes);
void check_through_l1(Path path);
void check_lanes(const Chase& e);
/// What one of texprobe's own patterns needs on any path.
void check_pattern(const Workload& w);

/// What must hold on any device, and with that what must hold on `device`, if there is one.
void check_chase(const Chase& e, const Device* device = nullptr);
void check_whole_gpu(const WholeGpu& e, const Device* device = nullptr);
void check_experiment(const Experiment& e, const Device& device);

}  // namespace texprobe
