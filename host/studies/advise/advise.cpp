#include "advise/advise.hpp"

#include "cache/steps.hpp"
#include "patterns.hpp"
#include "throughput/whole_gpu.hpp"

namespace texprobe::studies {
namespace {

std::vector<Path> paths_for(const Workload& pattern, const std::vector<Path>& chosen) {
  if (!chosen.empty() && chosen != all_of<Path>()) return chosen;
  std::vector<Path> paths = all_of<Path>();
  std::erase_if(paths, [&](Path path) { return !suits(axes_of(path), axes_in(pattern.extent)); });
  return paths;
}

}  // namespace

std::vector<PatternOption> pattern_options() {
  using enum Kernel;
  const std::uint32_t reads = max_pattern_reads;
  return {
      {"radius",
       "of a stencil (default 1)",
       &Workload::reach,
       max_stencil_radius,
       {stencil2d, stencil3d}},
      {"angles", "of rotate, over a half turn (default 32)", &Workload::reads, reads, {rotate}},
      {"steps", "along each ray (default 128)", &Workload::reads, reads, {raymarch}},
      {"neighbours", "in each list of a gather (default 32)", &Workload::reads, reads, {gather}},
      {"reach",
       "how far a gather's neighbours lie from their thread (default 4096)",
       &Workload::reach,
       UINT32_MAX,
       {gather}},
      {"reads",
       "rows of a trace that each thread reads (default 1)",
       &Workload::reads,
       reads,
       {trace}}};
}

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

void time_list(Campaign& campaign, const Workload& pattern) {
  if (pattern.list.threads == 0) return;
  WholeGpu control = workload_on(campaign, {Path::global, sizeof(float)}, Kernel::coordinates);
  control.workload = pattern;
  control.workload.kernel = Kernel::coordinates;
  // Recordings of version 0.2.0 lack it.
  if (campaign.device().can_answer(control)) campaign.measure(Sweep::advise, std::vector{control});
}

void time_variants(Campaign& campaign, const Workload& pattern, const std::vector<Path>& paths) {
  std::vector<WholeGpu> batch;
  for (const Path path : paths_for(pattern, paths)) {
    WholeGpu e = workload_on(campaign, {path, sizeof(float)}, pattern.kernel);
    e.workload = pattern;
    e.footprint_bytes = volume(pattern.extent) * sizeof(float);
    check_whole_gpu(e, &campaign.device());
    batch.push_back(e);
    if (pattern.filter == Filter::manual && can_filter(path))
      batch.emplace_back(e).workload.filter = Filter::linear;
    if (!is_array(path)) continue;
    e.workload = {};
    e.workload.kernel = Kernel::upload;
    e.workload.extent = pattern.extent;
    batch.push_back(e);
  }
  for (WholeGpu& e : batch)
    if (is_pattern(e.workload.kernel)) describe_warps(e, measure_sector(campaign, subject_of(e)));
  campaign.measure(Sweep::advise, batch);
  time_list(campaign, pattern);
}

void advise(Campaign& campaign, const Workload& pattern, const Axes& axes) {
  time_variants(campaign, pattern, axes.of(setting::path));
  Axes windows = axes.with(setting::path, paths_for(pattern, axes.of(setting::path)))
                     .with(setting::level, {Level::l1, Level::l2})
                     .with(setting::offset, {0})
                     .with(setting::warps, {std::min(32U, campaign.source().max_warps)});
  windows.characterizing = true;
  study_of(Parts<Probe::spread>{}).run(campaign, windows);
  if (axes.trace.empty()) return;
  try {
    study_of(Parts<Probe::trace>{})
        .run(campaign, axes.with(setting::path, windows.of(setting::path)));
  } catch (const InputError&) {
    // An older recording lacks these runs, and the ranking stands without them.
    if (!campaign.source().replayed) throw;
  }
}

}  // namespace texprobe::studies
