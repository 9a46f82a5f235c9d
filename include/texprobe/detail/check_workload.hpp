#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <initializer_list>
#include <string>

#include "texprobe/detail/patterns.hpp"
#include "texprobe/device.hpp"
#include "texprobe/error.hpp"
#include "texprobe/units.hpp"

/// What makes a whole-GPU experiment possible. Each check throws an InputError that names the
/// cause.
namespace texprobe::detail {

/// Two of these, and what the chases keep, fit into 3 GiB.
inline constexpr std::uint64_t max_workload_bytes = gib;

/// A stream is cut into four parts, none of which may be narrower than a warp at its widest stride.
inline constexpr std::uint64_t least_stream_bytes = 16 * kib;

/// With lanes further apart a stream would skip lines, and a nearer level could hold the rest.
inline constexpr std::uint64_t max_stream_stride_bytes = 128;

/// The table of a broadcast has 3 x 3 x 3 entries, and more behind them for lanes that diverge.
inline constexpr std::uint32_t table_entries = 27;
inline constexpr std::uint64_t max_table_bytes = 32 * kib;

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

inline void demand(bool holds, const std::string& fault) {
  if (!holds) throw InputError(fault);
}

inline void check_path_among(const Experiment& e, const std::string& what,
                             std::initializer_list<Path> paths) {
  std::string choices;
  for (const Path path : paths) choices += (choices.empty() ? "" : ", ") + name_of(path);
  demand(std::ranges::count(paths, e.path) > 0,
         what + " does not run on " + name_of(e.path) + "; choose from " + choices);
}

inline void check_through_l1(Path path) {
  demand(path != Path::constant && path != Path::shared,
         "--path " + name_of(path) + " holds only small tables; use it with `probe broadcast`");
}

inline void check_stream(const Experiment& e) {
  const Workload& w = e.workload;
  check_through_l1(e.path);
  if (w.kernel == Kernel::write) check_path_among(e, "a write", {Path::global, Path::surface});
  demand(w.kernel == Kernel::read || e.level != Level::l1,
         "L1 passes every store on to L2, so only reads have --level l1");
  demand(!e.rival || (e.path == Path::tex1d && e.rival == Path::global && w.kernel == Kernel::read),
         "only reads through tex1d can be mixed, with global loads");
  demand(w.lanes >= 1 && w.lanes <= warp_lanes, "--lanes must be from 1 to 32");
  demand(e.stride[0] >= 1 && std::uint64_t{e.stride[0]} * e.texel_bytes <= max_stream_stride_bytes,
         "a stream's --stride is at most " + format_bytes(max_stream_stride_bytes) +
             "; `probe spread` goes further");
  demand(w.lanes == warp_lanes || e.stride[0] == 1, "--lanes and --stride do not combine");
  demand(axes_of(e.path) == 1 || (e.stride[0] == 1 && w.offset == 0 && w.lanes == warp_lanes),
         "--lanes, --stride and --offset apply to global, ldg and tex1d; `probe spread` covers "
         "images");
  demand(std::has_single_bit(volume(w.extent)) && w.extent[0] >= warp_lanes &&
             axes_in(w.extent) <= axes_of(e.path) &&
             volume(w.extent) * e.texel_bytes >= least_stream_bytes,
         "a stream cannot run over " + format_shape(w.extent) + " texels");
}

inline void check_rate(const Experiment& e) {
  const Workload& w = e.workload;
  check_path_among(e, "`probe rate`",
                   {Path::tex1d, Path::pitch2d, Path::array2d, Path::array3d, Path::layered});
  demand(w.filter != Filter::manual, "`probe rate` takes --filter point or linear");
  demand(w.filter == Filter::point || e.path != Path::tex1d, "tex1d has no linear filter");
  demand(w.reads == 1 || (w.reads == 3 && e.texel_bytes == 4), "an item is one texel or 3 floats");
}

/// The entries that a broadcast's table needs.
constexpr std::uint64_t entries_of(const Experiment& e) {
  return table_entries + (std::uint64_t{e.spread - 1} * e.stride[0]);
}

inline void check_broadcast(const Experiment& e) {
  check_path_among(e, "`probe broadcast`",
                   {Path::global, Path::ldg, Path::tex1d, Path::constant, Path::shared});
  demand(e.texel_bytes >= 4, "a table's entries have --texel-bytes 4, 8 or 16");
  demand(e.spread >= 1 && e.spread <= warp_lanes, "a warp reads from 1 to 32 entries at once");
  demand(e.stride[0] >= 1 && entries_of(e) * e.texel_bytes <= max_table_bytes,
         "--stride " + std::to_string(e.stride[0]) + " needs a table of over " +
             format_bytes(max_table_bytes));
}

inline void check_store(const Experiment& e) {
  const Coord& extent = e.workload.extent;
  check_path_among(e, "a store", {Path::global, Path::surface});
  demand(e.level != Level::l1, "L1 passes every store on to L2, so stores have no --level l1");
  demand(std::has_single_bit(extent[1]) && extent[1] >= warp_lanes && extent[2] == 1 &&
             (extent[0] == extent[1] || extent[0] == 2 * extent[1]),
         "stores cannot cover " + format_shape(extent) + " texels in every order");
}

inline void check_handles(const Experiment& e) {
  const Workload& w = e.workload;
  check_path_among(e, "`probe handles`",
                   {Path::pitch2d, Path::array2d, Path::array3d, Path::layered});
  demand(e.texel_bytes == 4, "`probe handles` has --texel-bytes 4 only");
  std::uint32_t most = max_objects;
  if (axes_of(e.path) == 3) {
    demand(w.binding == Binding::parameter || w.binding == Binding::lane,
           name_of(e.path) +
               " is one object, so its --binding is parameter, or lane for a "
               "different slice in each lane");
  } else if (w.binding == Binding::parameter) {
    most = max_parameter_objects;
  } else if (w.binding == Binding::constant) {
    most = max_constant_objects;
  }
  demand(w.objects >= 1 && w.objects <= most,
         "--binding " + name_of(w.binding) + " holds at most " + std::to_string(most) + " objects");
}

/// Whether a path can read an image, by their numbers of axes. Linear paths take it row by row.
constexpr bool suits(std::size_t path_axes, std::size_t image_axes) {
  return path_axes == 1 || path_axes == image_axes;
}

constexpr bool can_filter(Path path) {
  return path == Path::pitch2d || path == Path::array2d || path == Path::array3d;
}

inline void check_pattern(const Experiment& e) {
  const Workload& w = e.workload;
  const std::string size = "--size " + format_shape(w.extent);
  const bool listed = w.kernel == Kernel::gather || w.kernel == Kernel::trace;
  const bool stencil = w.kernel == Kernel::stencil2d || w.kernel == Kernel::stencil3d;
  check_through_l1(e.path);
  demand(e.texel_bytes == 4, "a pattern reads 4-byte floats");
  demand(w.reads >= 1 && w.reads <= max_pattern_reads,
         "a thread makes from 1 to " + std::to_string(max_pattern_reads) + " reads");
  demand(!stencil || (w.reach >= 1 && w.reach <= max_stencil_radius),
         "--radius must be from 1 to " + std::to_string(max_stencil_radius));
  demand(!listed || (w.list.threads > 0 && w.list.threads % warp_lanes == 0),
         "a list of coordinates must fill whole warps");
  with_pattern(w, nullptr, [&]<class Pattern>(const Pattern& pattern) {
    demand(volume(pattern.threads) * sizeof(float) <= max_workload_bytes,
           size + " makes over " + format_bytes(max_workload_bytes) + " of results");
    demand(axes_in(w.extent) == Pattern::axes, size + " does not have the " +
                                                   std::to_string(Pattern::axes) + " axes of " +
                                                   name_of(w.kernel));
    demand(Pattern::interpolates == (w.filter != Filter::point),
           name_of(w.kernel) + " cannot run with the filter " + name_of(w.filter));
    demand(!Pattern::interpolates ||
               *std::min_element(w.extent.begin(), w.extent.begin() + Pattern::axes) >= 2,
           size + " has no two texels to interpolate between");
    demand(suits(axes_of(e.path), Pattern::axes), name_of(e.path) + " cannot read an image with " +
                                                      std::to_string(Pattern::axes) + " axes");
  });
  demand(w.filter == Filter::point || w.extent[0] <= max_pattern_side,
         size + " is too wide for a float to hold a position between its texels");
  demand(w.filter != Filter::linear || can_filter(e.path), name_of(e.path) + " cannot filter");
  demand(std::max(w.extent[1], w.extent[2]) <= max_pattern_side,
         size + " exceeds " + std::to_string(max_pattern_side) + " texels along y or z");
  demand(samples_in_pass(w) <= max_pattern_samples,
         size + " makes " + std::to_string(samples_in_pass(w)) +
             " samples in one pass, and the limit is " + std::to_string(max_pattern_samples));
}

/// What holds on any device. The texel size must have been checked.
inline void check_workload(const Experiment& e) {
  const Coord& extent = e.workload.extent;
  const double bytes = static_cast<double>(extent[0]) * extent[1] * extent[2] * e.texel_bytes;
  demand(bytes > 0 && bytes <= max_workload_bytes, "--size " + format_shape(extent) +
                                                       " must hold something, and at most " +
                                                       format_bytes(max_workload_bytes));
  switch (e.workload.kernel) {
    case Kernel::read:
    case Kernel::write:
    case Kernel::copy: check_stream(e); break;
    case Kernel::rate: check_rate(e); break;
    case Kernel::broadcast: check_broadcast(e); break;
    case Kernel::store: check_store(e); break;
    case Kernel::handles: check_handles(e); break;
    case Kernel::upload: demand(is_array(e.path), name_of(e.path) + " is not an array"); break;
    default: check_pattern(e);
  }
}

/// The image as `e`'s path sees it: a linear path has all the rows end to end.
constexpr Coord extent_on_path(const Experiment& e) {
  const Coord& extent = e.workload.extent;
  if (axes_of(e.path) == 1) return {static_cast<std::uint32_t>(volume(extent)), 1, 1};
  return {extent[0], extent[1], axes_of(e.path) == 3 ? extent[2] : 1};
}

inline void check_workload_fits(const Experiment& e, const Device& device) {
  const Coord limit = device.max_extent(e.path, e.texel_bytes);
  for (const Axis axis : all_of<Axis>()) {
    demand(extent_on_path(e)[index_of(axis)] <= limit[index_of(axis)],
           "an image of " + format_shape(e.workload.extent) + " exceeds this device's limit for " +
               name_of(e.path) + " (" + std::to_string(limit[index_of(axis)]) + " texels along " +
               name_of(axis) + "); make it smaller, or name the other paths with --path");
  }
}

}  // namespace texprobe::detail
