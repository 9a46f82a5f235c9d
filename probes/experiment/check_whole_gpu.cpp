#include <algorithm>
#include <bit>
#include <regex>

#include "checks.hpp"
#include "lists.hpp"
#include "patterns.hpp"

namespace texprobe {
namespace {

void check_path_among(const WholeGpu& e, const std::string& what, bool (*takes)(Path)) {
  if (takes(e.path)) return;
  throw InputError(what + " does not run on " + name_of(e.path) + "; choose from " +
                   joined(paths_where(takes), name_of<Path>));
}

void check_stream(const WholeGpu& e) {
  const Workload& w = e.workload;
  check_through_l1(e.path);
  if (w.kernel == Kernel::write) check_path_among(e, "a write", can_write);
  demand(w.kernel == Kernel::read || e.level != Level::l1,
         "L1 passes every store on to L2, so only reads have --level l1");
  demand(!e.rival || (e.path == Path::tex1d && e.rival == Path::global && w.kernel == Kernel::read),
         "only reads through tex1d can be mixed, with global loads");
  demand(w.lanes >= 1 && w.lanes <= warp_lanes, "--lanes must be from 1 to 32");
  demand(e.stride[0] >= 1 && std::uint64_t{e.stride[0]} * e.texel_bytes <= max_stream_stride_bytes,
         "a stream's --stride is at most " + format_bytes(max_stream_stride_bytes) +
             "; `probe spread` goes further");
  demand(w.offset != any_offset, "--offset any is for `probe spread`; give a number of texels");
  demand(w.lanes == warp_lanes || e.stride[0] == 1, "--lanes and --stride do not combine");
  demand(axes_of(e.path) == 1 || (e.stride[0] == 1 && w.offset == 0 && w.lanes == warp_lanes),
         "--lanes, --stride and --offset apply to global, ldg and tex1d; `probe spread` covers "
         "images");
  demand(std::has_single_bit(volume(w.extent)) && w.extent[0] >= warp_lanes &&
             axes_in(w.extent) <= axes_of(e.path) &&
             volume(w.extent) * e.texel_bytes >= least_stream_bytes,
         "a stream cannot run over " + format_shape(w.extent) + " texels");
}

void check_rate(const WholeGpu& e) {
  const Workload& w = e.workload;
  check_path_among(e, "`probe rate`", is_texture);
  demand(w.filter != Filter::manual, "`probe rate` takes --filter point, linear or gather");
  const bool special = w.filter == Filter::gather || is_compressed(w.format);
  demand(!special || (e.path == Path::array2d && w.kernel == Kernel::format_rate),
         "gather and the compressed formats need array2d and --format");
  demand(w.kernel == Kernel::rate || e.texel_bytes == bytes_of(w.format),
         "a texel of " + name_of(w.format) + " has another size");
  demand(w.filter == Filter::point || axes_of(e.path) > 1,
         name_of(e.path) + " has no linear filter");
  demand(w.reads == 1 || (w.reads == 3 && e.texel_bytes == 4), "an item is one texel or 3 floats");
}

void check_broadcast(const WholeGpu& e) {
  check_path_among(e, "`probe broadcast`", can_hold_table);
  demand(e.texel_bytes >= 4, "a table's entries have --texel-bytes 4, 8 or 16");
  demand(e.spread >= 1 && e.spread <= warp_lanes, "a warp reads from 1 to 32 entries at once");
  demand(e.stride[0] >= 1 && entries_of(e) * e.texel_bytes <= max_table_bytes,
         "--stride " + std::to_string(e.stride[0]) + " needs a table of over " +
             format_bytes(max_table_bytes));
}

void check_store(const WholeGpu& e) {
  const Coord& extent = e.workload.extent;
  check_path_among(e, "a store", can_write);
  demand(e.level != Level::l1, "L1 passes every store on to L2, so stores have no --level l1");
  demand(std::has_single_bit(extent[1]) && extent[1] >= warp_lanes && extent[2] == 1 &&
             (extent[0] == extent[1] || extent[0] == 2 * extent[1]),
         "stores cannot cover " + format_shape(extent) + " texels in every order");
}

void check_render_buffer(const WholeGpu& e) {
  demand(e.path == Path::surface && e.texel_bytes == 4,
         "--target gl is RGBA8, so it takes --path surface and --texel-bytes 4");
  check_store(e);
}

void check_staging(const WholeGpu& e) {
  const Workload& w = e.workload;
  const std::string method = "--method " + name_of(w.method);
  demand(e.path == path_of(w.method),
         "`probe staging` reads tex1d by the method texture, and global by the others");
  demand(e.texel_bytes >= 4, "a tile has --texel-bytes 4, 8 or 16");
  demand(e.level != Level::l1, "a tile comes from --level l2 or dram");
  demand(e.stride[0] >= 1 && e.stride[0] <= 4 * warp_lanes, "a tile's --stride is from 1 to 128");
  demand(w.method != Method::tensor || (e.stride[0] == 1 && e.texel_bytes == 16),
         method + " copies whole tiles, so it has only --stride 1 and --texel-bytes 16");
  demand(std::has_single_bit(w.extent[0]) && axes_in(w.extent) == 1 &&
             volume(w.extent) * e.texel_bytes >= tile_bytes,
         format_shape(w.extent) + " texels cannot be cut into tiles");
}

void check_link(const WholeGpu& e) {
  check_path_among(e, "`probe link`", takes_copies);
  demand(e.texel_bytes == 4 && e.workload.extent[2] == 1,
         "`probe link` copies flat images, with --texel-bytes 4 only");
}

void check_handles(const WholeGpu& e) {
  const Workload& w = e.workload;
  check_path_among(e, "`probe handles`", is_image_texture);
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

/// Only names and simple values, so that they are safe in a command and in a spreadsheet.
bool are_defines(const std::string& text) {
  static const std::regex define{"[A-Za-z_]\\w*=[\\w.+-]+"};
  return text.empty() ||
         (text.size() <= 1000 && std::ranges::all_of(split(text, " "), [](const std::string& one) {
            return std::regex_match(one, define);
          }));
}

void check_size(const Coord& extent, std::uint32_t texel_bytes) {
  const double bytes = static_cast<double>(extent[0]) * extent[1] * extent[2] * texel_bytes;
  demand(bytes > 0 && bytes <= max_workload_bytes, "--size " + format_shape(extent) +
                                                       " must hold something, and at most " +
                                                       format_bytes(max_workload_bytes));
}

void check_variant(const WholeGpu& e) {
  const Workload& w = e.workload;
  const std::string path = name_of(e.path);
  const bool deep = axes_in(w.extent) == 3;
  check_through_l1(e.path);
  demand(
      !is_compressed(w.format) && !is_compressed(w.baseline_format) && w.filter != Filter::gather,
      "compressed formats and gather are for `probe rate`");
  demand(w.layers == 0 || !deep, "an image with three axes has no --layers");
  if (w.layers > 0) {
    demand(memory_of(e.path) != Memory::flat_array, path + " has no layers");
    demand(axes_of(e.path) != 2 || !repeats(w.address),
           "layers that are stacked on " + path + " cannot " + name_of(w.address));
  } else {
    demand(memory_of(e.path) != Memory::layered_array || deep, path + " needs --layers");
    demand(axes_of(e.path) == 1 || (axes_of(e.path) == 3) == deep,
           path + " cannot read an image of --size " + format_shape(w.extent));
  }
  demand(w.filter != Filter::linear || filters_in_hardware(e.path, w), path + " cannot filter");
  demand(e.texel_bytes == bytes_of(w.format),
         "a texel of " + name_of(w.format) + " has another size");
  demand(static_cast<double>(volume(w.extent)) * w.layers * e.texel_bytes <= max_workload_bytes,
         "--layers " + std::to_string(w.layers) + " of " + name_of(w.format) + " take over " +
             format_bytes(max_workload_bytes));
  if (w.kernel != Kernel::source) check_pattern(w);
  const auto threads_in = [](const Coord& c) { return 1.0 * c[0] * c[1] * c[2]; };
  demand(threads_in(w.grid) >= 1 && threads_in(w.grid) * sizeof(float) <= max_workload_bytes,
         "--grid " + format_shape(w.grid) + " must have from 1 to 2^28 threads");
  demand(threads_in(w.block) >= 1 && threads_in(w.block) <= 1024 && w.block[2] <= 64,
         "--block " + format_shape(w.block) + " must have at most 1024 threads, and 64 along z");
  demand(w.grid[1] <= max_pattern_side * w.block[1] && w.grid[2] <= max_pattern_side * w.block[2],
         "--grid " + format_shape(w.grid) + " needs over 65535 blocks along y or z");
  demand(are_defines(w.defines) && are_defines(w.baseline_defines),
         "--define takes NAME=VALUE, where a value is a number or a name");
}

}  // namespace

void check_pattern(const Workload& w) {
  const Coord sides = with_layers(w);
  const std::string size = "--size " + format_shape(sides);
  const bool listed =
      w.kernel == Kernel::gather || w.kernel == Kernel::trace || w.kernel == Kernel::coordinates;
  const bool stencil = w.kernel == Kernel::stencil2d || w.kernel == Kernel::stencil3d;
  check_size(w.extent, 1);
  demand(w.reads >= 1 && w.reads <= max_pattern_reads,
         "a thread makes from 1 to " + std::to_string(max_pattern_reads) + " reads");
  demand(!stencil || (w.reach >= 1 && w.reach <= max_stencil_radius),
         "--radius must be from 1 to " + std::to_string(max_stencil_radius));
  demand(!listed || (w.list.threads > 0 && w.list.threads % warp_lanes == 0),
         "a list of coordinates must fill whole warps");
  with_pattern(w, nullptr, [&]<class Pattern>(const Pattern& pattern) {
    demand(volume(pattern.threads) * sizeof(float) <= max_workload_bytes,
           size + " makes over " + format_bytes(max_workload_bytes) + " of results");
    demand(axes_in(sides) == Pattern::axes, size + " does not have the " +
                                                std::to_string(Pattern::axes) + " axes of " +
                                                name_of(w.kernel));
    demand(Pattern::interpolates == (w.filter != Filter::point),
           name_of(w.kernel) + " cannot run with the filter " + name_of(w.filter));
    demand(!Pattern::interpolates ||
               *std::min_element(sides.begin(), sides.begin() + Pattern::axes) >= 2,
           size + " has no two texels to interpolate between");
  });
  demand(w.filter == Filter::point || sides[0] <= max_pattern_side,
         size + " is too wide for a float to hold a position between its texels");
  demand(std::max(sides[1], sides[2]) <= max_pattern_side,
         size + " exceeds " + std::to_string(max_pattern_side) + " texels along y or z");
  demand(samples_in_pass(w) <= max_pattern_samples,
         size + " makes " + std::to_string(samples_in_pass(w)) +
             " samples in one pass, and the limit is " + std::to_string(max_pattern_samples));
}

void check_whole_gpu(const WholeGpu& e, const Device* device) {
  check_texel_bytes(e.texel_bytes);
  check_size(e.workload.extent, e.texel_bytes);
  switch (e.workload.kernel) {
    case Kernel::read:
    case Kernel::write:
    case Kernel::copy: check_stream(e); break;
    case Kernel::rate:
    case Kernel::format_rate: check_rate(e); break;
    case Kernel::broadcast: check_broadcast(e); break;
    case Kernel::store: check_store(e); break;
    case Kernel::gl_store:
    case Kernel::gl_map: check_render_buffer(e); break;
    case Kernel::staging: check_staging(e); break;
    case Kernel::link: check_link(e); break;
    case Kernel::handles: check_handles(e); break;
    case Kernel::upload: demand(is_array(e.path), name_of(e.path) + " is not an array"); break;
    default: check_variant(e);
  }
  if (device == nullptr) return;
  const Coord limit = device->max_extent(e.path, e.texel_bytes);
  for (const Axis axis : all_of<Axis>()) {
    demand(extent_on_path(e)[index_of(axis)] <= limit[index_of(axis)],
           "an image of " + format_shape(e.workload.extent) + " exceeds this device's limit for " +
               name_of(e.path) + " (" + std::to_string(limit[index_of(axis)]) + " texels along " +
               name_of(axis) + "); make it smaller, or name the other paths with --path");
  }
}

}  // namespace texprobe
