// Each warp fetches one row from each of many small images in turn. The variants differ only in how
// the kernel gets at an image.

#include <algorithm>

#include "probes/cuda/content.cuh"
#include "probes/cuda/dispatch.cuh"
#include "probes/cuda/launch_timer.hpp"
#include "probes/handles/kernel.hpp"

namespace texprobe::handles {

using namespace gpu;

namespace {

constexpr std::uint32_t fetches_per_pass = 4;
constexpr auto object_texels = static_cast<std::uint32_t>(volume(object_extent));
constexpr std::uint32_t object_rows = object_extent[1];

__constant__ std::array<cudaTextureObject_t, max_constant_objects> constant_handles;

struct Arguments {
  std::array<cudaTextureObject_t, max_parameter_objects> handles;
  const cudaTextureObject_t* pointer;
  std::uint32_t objects;
  std::uint32_t* sums;
  std::uint32_t passes;

  /// The warps start far apart. In step, one warp's miss would fetch a descriptor for all.
  [[nodiscard]] constexpr std::uint32_t first_object(std::uint32_t warp, std::uint32_t lane) const {
    return (((warp * 0x9E3779B1U) >> 8U) + lane) % objects;
  }
};

template <Path On, Binding From>
__device__ std::uint32_t fetch(const Arguments& a, std::uint32_t object, float x, float y) {
  if constexpr (On == Path::layered)
    return tex2DLayered<std::uint32_t>(a.handles[0], x, y, static_cast<int>(object));
  else if constexpr (On == Path::array3d)
    return tex3D<std::uint32_t>(a.handles[0], x, y, static_cast<float>(object));
  else if constexpr (From == Binding::parameter)
    return tex2D<std::uint32_t>(a.handles[object], x, y);
  else if constexpr (From == Binding::constant)
    return tex2D<std::uint32_t>(constant_handles[object], x, y);
  else
    return tex2D<std::uint32_t>(a.pointer[object], x, y);
}

/// A block is one warp, so the compiler can see that all its lanes are at the same object.
template <Path On, Binding From>
__global__ void __launch_bounds__(warp_lanes) handles_kernel(const Arguments a) {
  std::uint32_t object = a.first_object(blockIdx.x, From == Binding::lane ? threadIdx.x : 0);
  const auto x = static_cast<float>(threadIdx.x);
  const auto y = static_cast<float>(blockIdx.x % object_rows);
  std::uint32_t sum = 0;
#pragma unroll 1
  for (std::uint32_t pass = 0; pass < a.passes; ++pass) {
#pragma unroll
    for (std::uint32_t i = 0; i < fetches_per_pass; ++i) {
      sum += fetch<On, From>(a, object, x, y);
      object = object + 1 == a.objects ? 0 : object + 1;
    }
  }
  a.sums[grid_thread()] = sum;
}

template <Path On>
const void* kernel_for(Binding binding) {
  if constexpr (axes_of(On) == 2) {
    if (binding == Binding::constant)
      return address_of_kernel(handles_kernel<On, Binding::constant>);
    if (binding == Binding::pointer) return address_of_kernel(handles_kernel<On, Binding::pointer>);
  }
  return address_of_kernel(binding == Binding::lane ? handles_kernel<On, Binding::lane>
                                                    : handles_kernel<On, Binding::parameter>);
}

const void* kernel_for(Path path, Binding binding) {
  if (memory_of(path) == Memory::layered_array) return kernel_for<Path::layered>(binding);
  return memory_of(path) == Memory::deep_array ? kernel_for<Path::array3d>(binding)
                                               : kernel_for<Path::array2d>(binding);
}

/// Many small images, each with a texture object of its own. Thousands are slow to make, so they
/// are made when first asked for, and kept. Taken together they are numbered as one tall image.
class ObjectPool {
 public:
  /// The handles of the first `count` images on `pitch2d` or `array2d`.
  std::vector<cudaTextureObject_t> handles(Path path, std::uint32_t count);

 private:
  Images images_;
  char* memory_ = nullptr;
  std::vector<TextureObject> pitched_;
  std::vector<ArrayImage> arrays_;
  std::size_t uploaded_ = 0;
};

std::vector<cudaTextureObject_t> ObjectPool::handles(Path path, std::uint32_t count) {
  const ImageShape shape{path, link_bytes, object_extent};
  if (memory_ == nullptr) {
    const auto texels = static_cast<std::uint32_t>(max_objects * volume(shape.extent));
    memory_ = filled(images_, {Path::global, link_bytes, {texels, 1, 1}}, Content::numbered).memory;
  }
  const auto texels_of = [&](std::size_t i) { return memory_ + (i * shape.bytes()); };
  if (is_array(path)) {
    // A copy takes a descriptor, and for longer while another process delays it. Gaps among the
    // textures' descriptors would crowd some sets of their cache, so all are made before any copy.
    while (arrays_.size() < max_objects) arrays_.emplace_back(shape);
    for (; uploaded_ < count; ++uploaded_)
      upload(texels_of(uploaded_), arrays_[uploaded_].array.get(), shape);
  } else {
    while (pitched_.size() < count)
      pitched_.push_back(texture_over(texels_of(pitched_.size()), shape));
  }
  std::vector<cudaTextureObject_t> handles(count);
  for (std::uint32_t i = 0; i < count; ++i)
    handles[i] = is_array(path) ? arrays_[i].texture.get() : pitched_[i].get();
  return handles;
}

std::vector<cudaTextureObject_t> handles_for(LaunchTimer& timer, const Handles& e) {
  if (axes_of(e.path) == 2) return timer.kept<ObjectPool>().handles(e.path, e.objects);
  Coord stack = object_extent;
  stack[2] = e.objects;
  return {filled(*timer.images, {e.path, link_bytes, stack}, Content::numbered).texture};
}

}  // namespace

Launch launch_for(const Handles& e, const Gpu& gpu) {
  return on_each_sm(kernel_for(e.path, e.binding), gpu,
                    std::min(block_threads / warp_lanes, gpu.sm.blocks), warp_lanes);
}

Measurement time_on_gpu(LaunchTimer& timer, const Handles& e) {
  const Launch plan = ready(launch_for(e, timer.gpu));
  const std::vector<cudaTextureObject_t> handles = handles_for(timer, e);
  // The table shares L1 with the images, and at a few addresses it changes the cost by a tenth. So
  // each launch reads it from another page.
  constexpr std::uint64_t page = 2 * mib / sizeof(cudaTextureObject_t);
  auto* const tables = timer.inputs.hold<cudaTextureObject_t>(timed_launches * page);
  for (std::uint32_t i = 0; i < timed_launches; ++i)
    copy(tables + (i * page), handles.data(), handles.size());
  std::uint32_t turn = 0;
  Arguments a{{}, tables, e.objects, timer.sums(), 0};
  std::copy_n(handles.begin(), std::min(handles.size(), a.handles.size()), a.handles.begin());
  if (e.binding == Binding::constant) {
    check(cudaMemcpyToSymbolAsync(constant_handles, handles.data(),
                                  handles.size() * sizeof(cudaTextureObject_t)),
          "cudaMemcpyToSymbolAsync");
  }
  const auto queue = [&](std::uint32_t passes) {
    a.passes = passes;
    a.pointer = tables + (turn++ % timed_launches * page);
    launch(plan, a);
  };
  // A stack that L2 serves may be read at either of two paces for several launches.
  const bool wavers = axes_of(e.path) == 3 && outgrows_l1(e);
  const Measurement measurement =
      timer.time(std::uint64_t{plan.threads()} * fetches_per_pass, queue,
                 {.settles = wavers ? Settles::late : Settles::within_a_launch});
  timer.check_sums(e, plan, [&](unsigned thread) {
    const unsigned warp = thread / warp_lanes;
    const unsigned lane = thread % warp_lanes;
    const std::uint32_t first = a.first_object(warp, e.binding == Binding::lane ? lane : 0);
    const std::uint32_t within = (warp % object_rows * warp_lanes) + lane;
    std::uint32_t sum = 0;
    const std::uint32_t fetches = a.passes * fetches_per_pass;
    for (std::uint32_t i = 0; i < std::min(fetches, e.objects); ++i)
      sum += (1 + ((fetches - 1 - i) / e.objects)) *
             first_word(((first + i) % e.objects * object_texels) + within, Content::numbered);
    return sum;
  });
  return measurement;
}

}  // namespace texprobe::handles
