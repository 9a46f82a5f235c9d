#include <cmath>

#include "probes/link/link.hpp"

namespace texprobe::link {
namespace {

/// Its rows are no multiple of any GPU's pitch, so a pitched copy is more than a linear one.
constexpr std::uint64_t usual_side = 2000;

/// The largest square image within `footprint_bytes`.
HostCopy square_copy(const Campaign& campaign, const Subject& subject,
                     std::uint64_t footprint_bytes) {
  demand(footprint_bytes >= subject.texel_bytes && footprint_bytes <= max_workload_bytes,
         "--footprint must be from one texel to " + format_bytes(max_workload_bytes) + " here");
  auto e = kernel_on<HostCopy>(campaign, subject);
  const auto side = static_cast<std::uint32_t>(std::sqrt(footprint_bytes / subject.texel_bytes));
  e.extent = {side, side, 1};
  e.footprint_bytes = volume(e.extent) * e.texel_bytes;
  return e;
}

void study_link(Campaign& campaign, const Axes& axes) {
  std::vector<HostCopy> batch;
  for (const Subject& subject : subjects_of(axes, paths_where(takes_copies))) {
    for (const std::uint64_t footprint :
         axes.of(setting::footprint, {usual_side * usual_side * link_bytes})) {
      HostCopy e = square_copy(campaign, subject, footprint);
      for (const Direction direction : axes.of(direction_option, all_of<Direction>())) {
        e.direction = direction;
        for (const HostMemory memory : axes.of(memory_option, all_of<HostMemory>()))
          batch.emplace_back(e).memory = memory;
      }
    }
  }
  measure_possible(campaign, link_sweep, batch, axes);
}

}  // namespace

void validate(const HostCopy& e) {
  check_path_among(e, "`probe link`", takes_copies);
  demand(e.texel_bytes == 4 && e.extent[2] == 1,
         "`probe link` copies flat images, with --texel-bytes 4 only");
}

const Kernel& HostCopy::kernel() {
  static constexpr std::array names{"link"};
  static const Kernel kernel =
      whole_gpu_kernel<HostCopy>(names, {shown<&HostCopy::footprint_bytes>(setting::footprint),
                                         shown<&HostCopy::direction>(direction_option),
                                         shown<&HostCopy::memory>(memory_option)});
  return kernel;
}

Study study() {
  return {.question = "How fast does an image get onto the GPU, and back?",
          .example = "--path array2d --direction upload --footprint 1MiB,64MiB",
          .settings = {direction_option, memory_option, setting::footprint},
          .run = study_link,
          .characterized_paths = paths_where(takes_copies),
          .kernels = {&HostCopy::kernel()}};
}

}  // namespace texprobe::link
