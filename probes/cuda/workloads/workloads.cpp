#include "workloads.hpp"

#include "content.hpp"
#include "opengl.hpp"

namespace texprobe::gpu {
namespace {

Measurement time_upload(Bench& bench, const WholeGpu& e) {
  const ImageShape shape{e.path, e.texel_bytes, e.workload.extent, Sampling::nearest};
  const auto texels = static_cast<std::uint32_t>(volume(shape.extent));
  const ImageView from = filled(*bench.second_images, {Path::global, e.texel_bytes, {texels, 1, 1}},
                                Content::numbered);
  const ImageView to = bench.images->get(shape);
  return bench.time(texels, [&](std::uint32_t passes) {
    for (std::uint32_t i = 0; i < passes; ++i) upload(from.memory, to.array, shape);
  });
}

Measurement time_mapping(Bench& bench, const WholeGpu& e) {
  RenderBuffer buffer{e.workload.extent};
  return bench.time(1, [&](std::uint32_t passes) {
    for (std::uint32_t i = 0; i < passes; ++i) {
      buffer.map();
      buffer.unmap();
    }
  });
}

/// A workload has the first two, or else only the last.
struct Parts {
  Launch (*plan)(const WholeGpu&, const Gpu&) = nullptr;
  Measurement (*time)(Bench&, const WholeGpu&, const Launch&) = nullptr;
  Measurement (*time_unplanned)(Bench&, const WholeGpu&) = nullptr;
};

Parts parts_of(Kernel kernel) {
  switch (kernel) {
    case Kernel::read:
    case Kernel::write:
    case Kernel::copy: return {plan_stream, time_stream};
    case Kernel::rate:
    case Kernel::format_rate: return {plan_rate, time_rate};
    case Kernel::broadcast: return {plan_broadcast, time_broadcast};
    case Kernel::store:
    case Kernel::gl_store: return {plan_store, time_store};
    case Kernel::staging: return {plan_staging, time_staging};
    case Kernel::gl_map: return {.time_unplanned = time_mapping};
    case Kernel::link: return {.time_unplanned = time_link};
    case Kernel::upload: return {.time_unplanned = time_upload};
    case Kernel::handles: return {plan_handles, time_handles};
    default: return {.time_unplanned = time_variant};
  }
}

}  // namespace

std::optional<Launch> plan_workload(const WholeGpu& e, const Gpu& gpu) {
  const Parts parts = parts_of(e.workload.kernel);
  return parts.plan == nullptr ? std::nullopt : std::optional{parts.plan(e, gpu)};
}

Measurement time_workload(Bench& bench, const WholeGpu& e) {
  const Parts parts = parts_of(e.workload.kernel);
  return parts.plan == nullptr ? parts.time_unplanned(bench, e)
                               : parts.time(bench, e, ready(parts.plan(e, bench.gpu)));
}

}  // namespace texprobe::gpu
