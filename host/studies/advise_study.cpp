#include "advise_study.hpp"

#include "plans.hpp"
#include "texprobe/detail/check.hpp"
#include "warp_reach.hpp"
#include "whole_gpu.hpp"

namespace texprobe::studies {
namespace {

std::vector<Path> paths_for(const Workload& pattern, const std::vector<Path>& chosen) {
  if (!chosen.empty() && chosen != all_of<Path>()) return chosen;
  std::vector<Path> paths = all_of<Path>();
  std::erase_if(paths, [&](Path path) {
    return !detail::suits(axes_of(path), detail::axes_in(pattern.extent));
  });
  return paths;
}

}  // namespace

Workload usual_pattern(Kernel kernel) {
  Workload w;
  w.kernel = kernel;
  const auto set = [&](Coord extent, Filter filter, std::uint32_t reads, std::uint32_t reach) {
    w.extent = extent;
    w.filter = filter;
    w.reads = reads;
    w.reach = reach;
  };
  if (kernel == Kernel::stencil2d) set({4096, 4096, 1}, Filter::point, 1, 1);
  if (kernel == Kernel::stencil3d) set({256, 256, 256}, Filter::point, 1, 1);
  if (kernel == Kernel::rotate) set({2048, 2048, 1}, Filter::manual, 32, 0);
  if (kernel == Kernel::raymarch) set({256, 256, 256}, Filter::manual, 128, 0);
  if (kernel == Kernel::gather) set({524288, 1, 1}, Filter::point, 32, 4096);
  return w;
}

void time_variants(Campaign& campaign, const Workload& pattern, const std::vector<Path>& paths) {
  std::vector<Experiment> batch;
  for (const Path path : paths_for(pattern, paths)) {
    Experiment e = workload_on(campaign, {path, sizeof(float)}, pattern.kernel);
    e.workload = pattern;
    e.footprint_bytes = volume(pattern.extent) * sizeof(float);
    detail::check(e, campaign.device());
    batch.push_back(e);
    if (pattern.filter == Filter::manual && detail::can_filter(path))
      batch.emplace_back(e).workload.filter = Filter::linear;
    if (!is_array(path)) continue;
    e.workload = {};
    e.workload.kernel = Kernel::upload;
    e.workload.extent = pattern.extent;
    batch.push_back(e);
  }
  for (Experiment& e : batch) {
    if (is_pattern(e.workload.kernel))
      describe_warps(e, measure_sector(campaign, {e.path, e.texel_bytes}));
  }
  campaign.measure(Sweep::advise, batch);
}

void advise(Campaign& campaign, const Workload& pattern, const Axes& axes) {
  time_variants(campaign, pattern, axes.paths);
  Axes windows = axes;
  windows.paths = paths_for(pattern, axes.paths);
  windows.levels = {Level::l1, Level::l2};
  windows.warps = {std::min(32U, campaign.source().max_warps)};
  windows.compact = true;
  study_spread(campaign, windows);
}

}  // namespace texprobe::studies
