#include <cmath>

#include "throughput/whole_gpu.hpp"

namespace texprobe::studies {
namespace {

/// Its rows are no multiple of any GPU's pitch, so a pitched copy is more than a linear one.
constexpr std::uint64_t usual_side = 2000;

/// The largest square image within `footprint_bytes`.
WholeGpu square_copy(const Campaign& campaign, const Subject& subject,
                     std::uint64_t footprint_bytes) {
  demand(footprint_bytes >= subject.texel_bytes && footprint_bytes <= max_workload_bytes,
         "--footprint must be from one texel to " + format_bytes(max_workload_bytes) + " here");
  WholeGpu e = workload_on(campaign, subject, Kernel::link);
  const auto side = static_cast<std::uint32_t>(std::sqrt(footprint_bytes / subject.texel_bytes));
  e.workload.extent = {side, side, 1};
  e.footprint_bytes = volume(e.workload.extent) * e.texel_bytes;
  return e;
}

void study_link(Campaign& campaign, const Axes& axes) {
  std::vector<WholeGpu> batch;
  for (const Subject& subject : subjects_of(axes, paths_where(takes_copies))) {
    for (const std::uint64_t footprint :
         axes.of(setting::footprint, {usual_side * usual_side * link_bytes})) {
      WholeGpu e = square_copy(campaign, subject, footprint);
      for (const Direction direction : axes.of(setting::direction, all_of<Direction>())) {
        e.workload.direction = direction;
        for (const HostMemory memory : axes.of(setting::memory, all_of<HostMemory>()))
          batch.emplace_back(e).workload.memory = memory;
      }
    }
  }
  measure_possible(campaign, Sweep::link, batch, axes);
}

}  // namespace

Study study_of(Parts<Probe::link> /*parts*/) {
  return {.question = "How fast does an image get onto the GPU, and back?",
          .example = "--path array2d --direction upload --footprint 1MiB,64MiB",
          .settings = {setting::direction, setting::memory, setting::footprint},
          .run = study_link,
          .characterized_paths = paths_where(takes_copies),
          .in_every_characterization = false};
}

}  // namespace texprobe::studies
