#include "plans.hpp"
#include "texprobe/detail/check_workload.hpp"
#include "whole_gpu.hpp"

namespace texprobe::studies {

void study_handles(Campaign& campaign, const Axes& axes) {
  std::vector<std::uint32_t> usual_objects;
  for (std::uint32_t objects = 1; objects <= detail::max_objects; objects *= 2)
    usual_objects.push_back(objects);
  std::vector<Experiment> batch;
  for (const Subject& subject :
       subjects_of(axes, {Path::pitch2d, Path::array2d, Path::array3d, Path::layered})) {
    for (const Binding binding : or_else(axes.bindings, all_of<Binding>())) {
      Experiment e = workload_on(campaign, subject, Kernel::handles);
      e.workload.binding = binding;
      e.workload.extent = detail::object_extent;
      for (const std::uint32_t objects : or_else(axes.objects, usual_objects)) {
        e.workload.objects = e.workload.extent[2] = objects;
        e.footprint_bytes = volume(e.workload.extent) * e.texel_bytes;
        batch.push_back(e);
      }
    }
  }
  measure_possible(campaign, Sweep::handles, batch, axes);
}

}  // namespace texprobe::studies
