#include "estimators.hpp"
#include "plans.hpp"
#include "search.hpp"
#include "texprobe/detail/check_workload.hpp"
#include "whole_gpu.hpp"

namespace texprobe::studies {
namespace {

/// A cliff's edge is narrowed to a quarter of its place.
constexpr int bisections = 2;

void add_counts(const Campaign& campaign, const Subject& subject, const Axes& axes,
                const std::vector<std::uint32_t>& counts, std::vector<Experiment>& batch) {
  for (const Binding binding : or_else(axes.bindings, all_of<Binding>())) {
    Experiment e = workload_on(campaign, subject, Kernel::handles);
    e.workload.binding = binding;
    e.workload.extent = detail::object_extent;
    for (const std::uint32_t objects : counts) {
      e.workload.objects = e.workload.extent[2] = objects;
      e.footprint_bytes = volume(e.workload.extent) * e.texel_bytes;
      batch.push_back(e);
    }
  }
}

/// The counts halfway between the edge of each cliff on `path` and the next count tried.
std::vector<std::uint32_t> bisect(const analysis::Estimates& known, Path path) {
  std::vector<std::uint32_t> counts;
  for (const Estimate& cliff : known) {
    if (matches(cliff, "handles.cliff", {{"path", name_of(path)}}) && cliff.status == Status::ok)
      counts.push_back(
          static_cast<std::uint32_t>((count_in(cliff.value) + count_in(cliff.high) + 1) / 2));
  }
  return counts;
}

}  // namespace

void study_handles(Campaign& campaign, const Axes& axes) {
  const std::vector<Subject> subjects =
      subjects_of(axes, {Path::pitch2d, Path::array2d, Path::array3d, Path::layered});
  std::vector<std::uint32_t> doubling;
  for (std::uint32_t objects = 1; objects <= detail::max_objects; objects *= 2)
    doubling.push_back(objects);
  std::vector<Experiment> batch;
  for (const Subject& subject : subjects)
    add_counts(campaign, subject, axes, or_else(axes.objects, doubling), batch);
  measure_possible(campaign, Sweep::handles, batch, axes);
  for (int i = 0; i < bisections && axes.objects.empty(); ++i) {
    const analysis::Estimates known = analysis::estimate_handles(campaign.recording());
    batch.clear();
    for (const Subject& subject : subjects)
      add_counts(campaign, subject, axes, bisect(known, subject.path), batch);
    measure_possible(campaign, Sweep::handles, batch, {});
  }
}

}  // namespace texprobe::studies
