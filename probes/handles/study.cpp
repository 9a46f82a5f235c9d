#include "probes/handles/handles.hpp"
#include "probes/size/size.hpp"

namespace texprobe::handles {
namespace {

/// A cliff's edge is narrowed to a quarter of its place.
constexpr int bisections = 2;

void add_counts(const Campaign& campaign, const Subject& subject, const Axes& axes,
                const std::vector<std::uint32_t>& counts, std::vector<Handles>& batch) {
  for (const Binding binding : axes.of(binding_option, all_of<Binding>())) {
    auto e = kernel_on<Handles>(campaign, subject);
    e.binding = binding;
    e.extent = object_extent;
    for (const std::uint32_t objects : counts) {
      e.objects = e.extent[2] = objects;
      e.footprint_bytes = volume(e.extent) * e.texel_bytes;
      batch.push_back(e);
    }
  }
}

/// The counts halfway between the edge of each cliff on `path` and the next count tried.
std::vector<std::uint32_t> bisect(const Estimates& known, Path path) {
  std::vector<std::uint32_t> counts;
  for (const Estimate& cliff : known)
    if (matches(cliff, handles_cliff, {key::path(path)}) && cliff.status == Status::ok)
      counts.push_back(
          static_cast<std::uint32_t>((count_in(cliff.value) + count_in(cliff.high) + 1) / 2));
  return counts;
}

void study_handles(Campaign& campaign, const Axes& axes) {
  const std::vector<Subject> subjects = subjects_of(axes, paths_where(is_image_texture));
  std::vector<std::uint32_t> doubling;
  for (std::uint32_t objects = 1; objects <= max_objects; objects *= 2) doubling.push_back(objects);
  std::vector<Handles> batch;
  for (const Subject& subject : subjects)
    add_counts(campaign, subject, axes, axes.of(objects_option, doubling), batch);
  measure_possible(campaign, handles_sweep, batch, axes);
  for (int i = 0; i < bisections && !axes.has(objects_option); ++i) {
    const Estimates known = estimator().from_recording(campaign.recording());
    batch.clear();
    for (const Subject& subject : subjects)
      add_counts(campaign, subject, axes, bisect(known, subject.path), batch);
    measure_possible(campaign, handles_sweep, batch, {});
  }
}

}  // namespace

void validate(const Handles& e) {
  check_path_among(e, "`probe handles`", is_image_texture);
  demand(e.texel_bytes == 4, "`probe handles` has --texel-bytes 4 only");
  std::uint32_t most = max_objects;
  if (axes_of(e.path) == 3) {
    demand(e.binding == Binding::parameter || e.binding == Binding::lane,
           name_of(e.path) +
               " is one object, so its --binding is parameter, or lane for a "
               "different slice in each lane");
  } else if (e.binding == Binding::parameter) {
    most = max_parameter_objects;
  } else if (e.binding == Binding::constant) {
    most = max_constant_objects;
  }
  demand(e.objects >= 1 && e.objects <= most,
         "--binding " + name_of(e.binding) + " holds at most " + std::to_string(most) + " objects");
}

bool outgrows_l1(const Handles& e) { return e.footprint_bytes > size::largest_l1_bytes; }

const Kernel& Handles::kernel() {
  static constexpr std::array names{"handles"};
  static const Kernel kernel = whole_gpu_kernel<Handles>(
      names, {shown<&Handles::binding>(binding_option), shown<&Handles::objects>(objects_option)});
  return kernel;
}

Study study() {
  return {.question = "What do many texture objects cost, and where are handles best?",
          .example = "--path array2d --binding pointer --objects 1:1024:x2",
          .settings = {binding_option, objects_option},
          .run = study_handles,
          .characterized_paths = paths_where(is_image_texture),
          .kernels = {&Handles::kernel()}};
}

}  // namespace texprobe::handles
