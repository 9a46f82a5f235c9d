#include "probes/broadcast/broadcast.hpp"

namespace texprobe::broadcast {
namespace {

void study_broadcast(Campaign& campaign, const Axes& axes) {
  const std::vector<Path> with_tables = paths_where(can_hold_table);
  const Axes chosen =
      axes.of(setting::path) == all_of<Path>() ? axes.with(setting::path, {}) : axes;
  const std::vector<std::uint32_t> usual_spreads =
      !axes.has(setting::stride) ? std::vector{1U, 2U, 4U, 8U, 16U, warp_lanes}
                                 : std::vector{warp_lanes};
  std::vector<Broadcast> batch;
  for (const Subject& subject : subjects_of(chosen, with_tables, {4, 8})) {
    auto e = kernel_on<Broadcast>(campaign, subject);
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
  measure_possible(campaign, broadcast_sweep, batch, axes);
}

}  // namespace

void validate(const Broadcast& e) {
  check_path_among(e, "`probe broadcast`", can_hold_table);
  demand(e.texel_bytes >= 4, "a table's entries have --texel-bytes 4, 8 or 16");
  demand(e.spread >= 1 && e.spread <= warp_lanes, "a warp reads from 1 to 32 entries at once");
  demand(e.stride[0] >= 1 && entries_of(e) * e.texel_bytes <= max_table_bytes,
         "--stride " + std::to_string(e.stride[0]) + " needs a table of over " +
             format_bytes(max_table_bytes));
}

const Kernel& Broadcast::kernel() {
  static constexpr std::array names{"broadcast"};
  static const Kernel kernel = whole_gpu_kernel<Broadcast>(
      names,
      {shown<&Broadcast::stride>(setting::stride), shown<&Broadcast::spread>(setting::spread)});
  return kernel;
}

Study study() {
  return {.question = "Where should a tiny table live, and what if the lanes diverge?",
          .example = "--path constant,shared --spread 1,32",
          .settings = {setting::spread, setting::stride},
          .run = study_broadcast,
          .characterized_paths = paths_where(can_hold_table),
          .characterized_texel_bytes = {4, 8},
          .tables = {Path::constant, Path::shared},
          .kernels = {&Broadcast::kernel()}};
}

}  // namespace texprobe::broadcast
