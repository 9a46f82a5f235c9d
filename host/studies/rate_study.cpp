#include "plans.hpp"
#include "whole_gpu.hpp"

namespace texprobe::studies {

void study_rate(Campaign& campaign, const Axes& axes) {
  std::vector<Experiment> batch;
  for (const Subject& subject :
       subjects_of(axes, {Path::tex1d, Path::pitch2d, Path::array2d, Path::array3d, Path::layered},
                   {1, 2, 4, 8, 16})) {
    for (const Filter filter : or_else(axes.filters, {Filter::point, Filter::linear})) {
      Experiment e = workload_on(campaign, subject, Kernel::rate);
      e.workload.filter = filter;
      batch.push_back(e);
      // Three floats side by side, to set against one padded float4.
      if (subject.texel_bytes == sizeof(float)) batch.emplace_back(e).workload.reads = 3;
      if (axes_of(subject.path) > 1) batch.emplace_back(e).workload.level_zero = true;
    }
  }
  measure_possible(campaign, Sweep::rate, batch, axes);
}

}  // namespace texprobe::studies
