#include "plans.hpp"
#include "whole_gpu.hpp"

namespace texprobe::studies {

void study_broadcast(Campaign& campaign, const Axes& axes) {
  const std::vector<Path> with_tables{Path::global, Path::ldg, Path::tex1d, Path::constant,
                                      Path::shared};
  Axes chosen = axes;
  if (chosen.paths == all_of<Path>()) chosen.paths = with_tables;
  const std::vector<std::uint32_t> usual_spreads =
      axes.strides.empty() ? std::vector{1U, 2U, 4U, 8U, 16U, warp_lanes} : std::vector{warp_lanes};
  std::vector<Experiment> batch;
  for (const Subject& subject : subjects_of(chosen, with_tables, {4, 8})) {
    Experiment e = workload_on(campaign, subject, Kernel::broadcast);
    for (const std::uint32_t spread : or_else(axes.spreads, usual_spreads)) {
      e.spread = spread;
      for (const Stride& stride : or_else(axes.strides, {{1, false}}))
        batch.emplace_back(e).stride[0] = stride.texels(e.texel_bytes);
    }
    if (subject.path != Path::shared || !axes.spreads.empty() || !axes.strides.empty()) continue;
    // Powers of two make ever more lanes meet in a bank, and the last stride is the usual cure.
    for (const std::uint32_t stride : {2U, 4U, 8U, 16U, 32U, 33U})
      batch.emplace_back(e).stride[0] = stride;
  }
  measure_possible(campaign, Sweep::broadcast, batch, axes);
}

}  // namespace texprobe::studies
