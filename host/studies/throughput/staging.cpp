#include <algorithm>
#include <bit>

#include "cache/steps.hpp"
#include "throughput/whole_gpu.hpp"

namespace texprobe::studies {
namespace {

/// A tile that is stored as it lies; then one that is transposed, without padding and with it.
std::vector<std::uint32_t> usual_strides(const WholeGpu& e) {
  const bool transposed = e.texel_bytes == link_bytes && e.level == Level::l2;
  return transposed ? std::vector{1U, warp_lanes, warp_lanes + 1} : std::vector{1U};
}

void add_tiles(const Campaign& campaign, const Axes& axes, Method method, Level level,
               std::vector<WholeGpu>& batch) {
  const std::vector<std::uint32_t> widths =
      method == Method::tensor ? std::vector{16U} : std::vector{4U, 8U, 16U};
  for (const Subject& subject : subjects_of(axes, {path_of(method)}, widths)) {
    WholeGpu e = workload_on(campaign, subject, Kernel::staging);
    e.workload.method = method;
    e.level = level;
    e.footprint_bytes = std::min(whole_gpu_footprint(level, campaign.source()),
                                 std::bit_floor(largest_footprint(campaign, subject)));
    e.workload.extent[0] = static_cast<std::uint32_t>(e.footprint_bytes / e.texel_bytes);
    for (const std::uint32_t stride : strides_of(axes, e.texel_bytes, usual_strides(e)))
      batch.emplace_back(e).stride[0] = stride;
  }
}

void study_staging(Campaign& campaign, const Axes& axes) {
  const std::vector<Level> usual_levels =
      axes.characterizing ? std::vector{Level::l2} : std::vector{Level::l2, Level::dram};
  std::vector<WholeGpu> batch;
  for (const Level level : axes.of(setting::level, usual_levels))
    for (const Method method : axes.of(setting::method, all_of<Method>()))
      add_tiles(campaign, axes, method, level, batch);
  measure_possible(campaign, Sweep::staging, batch, axes);
}

}  // namespace

Study study_of(Parts<Probe::staging> /*parts*/) {
  return {.question = "How should a tile get into shared memory?",
          .example = "--method load,cp.async --stride 1,32,33",
          .settings = {setting::method, setting::level, setting::stride},
          .run = study_staging,
          .characterized_paths = {Path::global, Path::tex1d},
          .characterized_texel_bytes = {},
          .in_every_characterization = false};
}

}  // namespace texprobe::studies
