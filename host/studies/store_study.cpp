#include "plans.hpp"
#include "whole_gpu.hpp"

namespace texprobe::studies {
namespace {

/// A launch writes the whole image, and the slowest orders would take tens of milliseconds over
/// the footprint of a stream.
constexpr std::uint64_t dram_fraction = 4;

}  // namespace

void study_store(Campaign& campaign, const Axes& axes) {
  std::vector<Experiment> batch;
  for (const Subject& subject : subjects_of(axes, {Path::global, Path::surface})) {
    for (const Level level : or_else(axes.levels, {Level::l2, Level::dram})) {
      Experiment e = workload_on(campaign, subject, Kernel::store);
      e.level = level;
      e.footprint_bytes = whole_gpu_footprint(level, campaign.source()) /
                          (level == Level::dram ? dram_fraction : 1);
      e.workload.extent = even_extent(e.footprint_bytes / e.texel_bytes, 2);
      for (const Order order : or_else(axes.orders, all_of<Order>()))
        batch.emplace_back(e).workload.order = order;
    }
  }
  measure_possible(campaign, Sweep::store, batch, axes);
}

}  // namespace texprobe::studies
