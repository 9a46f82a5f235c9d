#include "throughput/whole_gpu.hpp"

namespace texprobe::studies {
namespace {

void study_broadcast(Campaign& campaign, const Axes& axes) {
  const std::vector<Path> with_tables = paths_where(can_hold_table);
  const Axes chosen =
      axes.of(setting::path) == all_of<Path>() ? axes.with(setting::path, {}) : axes;
  const std::vector<std::uint32_t> usual_spreads =
      !axes.has(setting::stride) ? std::vector{1U, 2U, 4U, 8U, 16U, warp_lanes}
                                 : std::vector{warp_lanes};
  std::vector<WholeGpu> batch;
  for (const Subject& subject : subjects_of(chosen, with_tables, {4, 8})) {
    WholeGpu e = workload_on(campaign, subject, Kernel::broadcast);
    for (const std::uint32_t spread : axes.of(setting::spread, usual_spreads)) {
      e.spread = spread;
      for (const std::uint32_t stride : strides_of(axes, subject.texel_bytes, {1}))
        batch.emplace_back(e).stride[0] = stride;
    }
    if (subject.path != Path::shared || axes.has(setting::spread) || axes.has(setting::stride))
      continue;
    // Powers of two make ever more lanes meet in a bank, and the last stride is the usual cure.
    for (const std::uint32_t stride : {2U, 4U, 8U, 16U, 32U, 33U})
      batch.emplace_back(e).stride[0] = stride;
  }
  measure_possible(campaign, Sweep::broadcast, batch, axes);
}

}  // namespace

Study study_of(Parts<Probe::broadcast> /*parts*/) {
  return {"Where should a tiny table live, and what if the lanes diverge?",
          "--path constant,shared --spread 1,32",
          {setting::spread, setting::stride},
          study_broadcast,
          paths_where(can_hold_table),
          {4, 8},
          {Path::constant, Path::shared}};
}

}  // namespace texprobe::studies
