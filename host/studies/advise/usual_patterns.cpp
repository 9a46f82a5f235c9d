#include "advise/usual_patterns.hpp"

namespace texprobe::studies {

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

}  // namespace texprobe::studies
