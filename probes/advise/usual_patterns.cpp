#include "probes/advise/usual_patterns.hpp"
#include "probes/advise/advise.hpp"

namespace texprobe::advise {

std::vector<PatternOption> pattern_options() {
  using enum Pattern;
  const std::uint32_t reads = max_pattern_reads;
  return {{"radius",
           "of a stencil (default 1)",
           &Variant::reach,
           max_stencil_radius,
           {stencil2d, stencil3d}},
          {"angles", "of rotate, over a half turn (default 32)", &Variant::reads, reads, {rotate}},
          {"steps", "along each ray (default 128)", &Variant::reads, reads, {raymarch}},
          {"neighbours", "in each list of a gather (default 32)", &Variant::reads, reads, {gather}},
          {"reach",
           "how far a gather's neighbours lie from their thread (default 4096)",
           &Variant::reach,
           UINT32_MAX,
           {gather}},
          {"reads",
           "rows of a trace that each thread reads (default 1)",
           &Variant::reads,
           reads,
           {trace}}};
}

Variant usual_pattern(Pattern kernel) {
  Variant w;
  w.kind = kernel;
  const auto set = [&](Coord extent, Filter filter, std::uint32_t reads, std::uint32_t reach) {
    w.extent = extent;
    w.filter = filter;
    w.reads = reads;
    w.reach = reach;
  };
  if (kernel == Pattern::stencil2d) set({4096, 4096, 1}, Filter::point, 1, 1);
  if (kernel == Pattern::stencil3d) set({256, 256, 256}, Filter::point, 1, 1);
  if (kernel == Pattern::rotate) set({2048, 2048, 1}, Filter::manual, 32, 0);
  if (kernel == Pattern::raymarch) set({256, 256, 256}, Filter::manual, 128, 0);
  if (kernel == Pattern::gather) set({524288, 1, 1}, Filter::point, 32, 4096);
  return w;
}

std::vector<Pattern> built_in_patterns() {
  std::vector<Pattern> kernels = all_of<Pattern>();
  std::erase_if(kernels, [](Pattern k) { return !is_pattern(k) || k == Pattern::trace; });
  return kernels;
}

}  // namespace texprobe::advise
