#include <algorithm>
#include <bit>

#include "throughput/whole_gpu.hpp"

namespace texprobe::studies {
namespace {

/// A launch writes the whole image, and the slowest orders would take tens of milliseconds over
/// the footprint of a stream. So it is cut to a quarter, where that is still four times L2.
constexpr std::uint64_t dram_fraction = 4;

std::uint64_t store_footprint(Level level, const Source& source) {
  const std::uint64_t stream_bytes = whole_gpu_footprint(level, source);
  if (level != Level::dram) return stream_bytes;
  return std::clamp(std::bit_ceil(dram_fraction * source.l2_bytes), stream_bytes / dram_fraction,
                    stream_bytes);
}

WholeGpu store_to(const Campaign& campaign, const Subject& subject, Kernel kernel, Level level) {
  WholeGpu e = workload_on(campaign, subject, kernel);
  e.level = level;
  e.footprint_bytes = store_footprint(level, campaign.source());
  e.workload.extent = even_extent(e.footprint_bytes / e.texel_bytes, 2);
  return e;
}

void measure_stores(Campaign& campaign, const Axes& axes, Kernel kernel,
                    const std::vector<Path>& usual_paths, const std::vector<Order>& usual_orders) {
  std::vector<WholeGpu> batch;
  for (const Subject& subject : subjects_of(axes, usual_paths)) {
    for (const Level level : axes.of(setting::level, {Level::l2, Level::dram})) {
      for (const Order order : axes.of(setting::order, usual_orders))
        batch.emplace_back(store_to(campaign, subject, kernel, level)).workload.order = order;
      if (kernel == Kernel::gl_store)
        batch.push_back(store_to(campaign, subject, Kernel::gl_map, level));
    }
  }
  measure_possible(campaign, Sweep::store, batch, axes);
}

void study_store(Campaign& campaign, const Axes& axes) {
  const std::vector<Target> targets = axes.of(setting::target, {Target::cuda});
  const std::vector gl_orders{Order::row, Order::column, Order::tile};
  if (targets == std::vector{Target::gl})
    measure_stores(campaign, axes, Kernel::store, {Path::surface}, gl_orders);
  else
    measure_stores(campaign, axes, Kernel::store, paths_where(can_write), all_of<Order>());
  if (std::ranges::count(targets, Target::gl) > 0)
    measure_stores(campaign, axes, Kernel::gl_store, {Path::surface}, gl_orders);
  if (!axes.characterizing || std::ranges::count(axes.of(setting::path), Path::surface) == 0)
    return;
  if (campaign.device().can_answer(
          store_to(campaign, {Path::surface, link_bytes}, Kernel::gl_map, Level::l2))) {
    measure_stores(campaign, axes.with(setting::path, {}).with(setting::level, {Level::l2}),
                   Kernel::gl_store, {Path::surface}, gl_orders);
  } else {
    campaign.note_limitation(
        campaign.source().replayed
            ? "left out: stores to OpenGL's images, which the recording lacks"
            : "left out: OpenGL, which this device lacks; `probe store --target gl` says why");
  }
}

}  // namespace

Study study_of(Parts<Probe::store> /*parts*/) {
  return {"Do surface writes beat global stores, and in which order?",
          "--order row,morton --level l2",
          {setting::order, setting::level, setting::target},
          study_store,
          paths_where(can_write)};
}

}  // namespace texprobe::studies
