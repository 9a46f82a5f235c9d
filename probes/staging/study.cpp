#include <algorithm>
#include <bit>

#include "probes/staging/staging.hpp"

namespace texprobe::staging {
namespace {

/// A tile that is stored as it lies; then one that is transposed, without padding and with it.
std::vector<std::uint32_t> usual_strides(const Staging& e) {
  const bool transposed = e.texel_bytes == link_bytes && e.level == Level::l2;
  return transposed ? std::vector{1U, warp_lanes, warp_lanes + 1} : std::vector{1U};
}

void add_tiles(const Campaign& campaign, const Axes& axes, Method method, Level level,
               std::vector<Staging>& batch) {
  const std::vector<std::uint32_t> widths =
      method == Method::tensor ? std::vector{16U} : std::vector{4U, 8U, 16U};
  for (const Subject& subject : subjects_of(axes, {path_of(method)}, widths)) {
    auto e = kernel_on<Staging>(campaign, subject);
    e.method = method;
    e.level = level;
    e.footprint_bytes = std::min(whole_gpu_footprint(level, campaign.source()),
                                 std::bit_floor(largest_footprint(campaign, subject)));
    e.extent[0] = static_cast<std::uint32_t>(e.footprint_bytes / e.texel_bytes);
    for (const std::uint32_t stride : strides_of(axes, e.texel_bytes, usual_strides(e)))
      batch.emplace_back(e).stride[0] = stride;
  }
}

void study_staging(Campaign& campaign, const Axes& axes) {
  const std::vector<Level> usual_levels =
      axes.characterizing ? std::vector{Level::l2} : std::vector{Level::l2, Level::dram};
  std::vector<Staging> batch;
  for (const Level level : axes.of(setting::level, usual_levels))
    for (const Method method : axes.of(method_option, all_of<Method>()))
      add_tiles(campaign, axes, method, level, batch);
  measure_possible(campaign, staging_sweep, batch, axes);
}

}  // namespace

void validate(const Staging& e) {
  const std::string method = "--method " + name_of(e.method);
  demand(e.path == path_of(e.method),
         "`probe staging` reads tex1d by the method texture, and global by the others");
  demand(e.texel_bytes >= 4, "a tile has --texel-bytes 4, 8 or 16");
  demand(e.level != Level::l1, "a tile comes from --level l2 or dram");
  demand(e.stride[0] >= 1 && e.stride[0] <= 4 * warp_lanes, "a tile's --stride is from 1 to 128");
  demand(e.method != Method::tensor || (e.stride[0] == 1 && e.texel_bytes == 16),
         method + " copies whole tiles, so it has only --stride 1 and --texel-bytes 16");
  demand(std::has_single_bit(e.extent[0]) && axes_in(e.extent) == 1 &&
             volume(e.extent) * e.texel_bytes >= tile_bytes,
         format_shape(e.extent) + " texels cannot be cut into tiles");
}

const Kernel& Staging::kernel() {
  static constexpr std::array names{"staging"};
  static const Kernel kernel = whole_gpu_kernel<Staging>(
      names, {shown<&Staging::stride>(setting::stride), shown<&Staging::method>(method_option)});
  return kernel;
}

Study study() {
  return {.question = "How should a tile get into shared memory?",
          .example = "--method load,cp.async --stride 1,32,33",
          .settings = {method_option, setting::level, setting::stride},
          .run = study_staging,
          .characterized_paths = {Path::global, Path::tex1d},
          .characterized_texel_bytes = {},
          .kernels = {&Staging::kernel()}};
}

}  // namespace texprobe::staging
