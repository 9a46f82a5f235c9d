#include <algorithm>

#include "probes/cuda/content.cuh"
#include "probes/cuda/dispatch.cuh"
#include "probes/cuda/launch.hpp"
#include "probes/cuda/texels.cuh"

namespace texprobe::gpu {
namespace {

struct Arguments {
  ImageView image;
  Coord extent;
  Content content;
  std::uint32_t* mismatches;
};

template <class T>
__device__ T texel_of(std::uint32_t number, Content content) {
  if (content == Content::ones)
    return texel_from<T>(sizeof(T) < 4 ? UINT32_MAX : __float_as_uint(1), 0);
  return texel_from<T>(first_word(number, content));
}

/// Calls `visit` with the number and the coordinates of this thread's share of the texels.
template <class Visit>
__device__ void for_each_texel(const Coord& extent, Visit visit) {
  for (std::uint32_t i = grid_thread(); i < volume(extent); i += gridDim.x * blockDim.x) {
    const std::uint32_t row = i / extent[0];
    visit(i, Coord{i % extent[0], row % extent[1], row / extent[1]});
  }
}

template <class T>
__global__ void fill_kernel(const Arguments a) {
  for_each_texel(a.extent, [&](std::uint32_t number, const Coord& at) {
    write(a.image, at, texel_of<T>(number, a.content));
  });
}

template <class T>
__global__ void compare_kernel(const Arguments a) {
  for_each_texel(a.extent, [&](std::uint32_t number, const Coord& at) {
    const int3 s = on_surface(a.image, at);
    const T found = a.image.is_array() ? surf2Dread<T>(a.image.surface, s.x, s.y)
                                       : *reinterpret_cast<T*>(address_of(a.image, at));
    if (sum_of(found) != sum_of(texel_of<T>(number, a.content))) atomicAdd(a.mismatches, 1);
  });
}

void launch_over(const void* kernel, const Arguments& arguments) {
  constexpr unsigned threads = 256;
  constexpr std::uint64_t most_blocks = 8192;
  const std::uint64_t blocks = std::min(most_blocks, 1 + (volume(arguments.extent) / threads));
  launch({kernel, {static_cast<unsigned>(blocks), 1, 1}, {threads, 1, 1}}, arguments);
}

}  // namespace

void fill(const ImageView& image, const Coord& extent, Content content) {
  launch_over(on_texel(image.texel_bytes,
                       [](auto texel) { return address_of_kernel(fill_kernel<decltype(texel)>); }),
              {image, extent, content, nullptr});
}

ImageView filled(Images& images, const ImageShape& shape, Content content) {
  const ImageView image = images.get(shape);
  fill(image, shape.extent, content);
  return image;
}

std::uint32_t count_mismatches(const ImageView& image, const Coord& extent, Content content,
                               Buffer& count) {
  auto* const mismatches = zeroed<std::uint32_t>(count, 1);
  launch_over(
      on_texel(image.texel_bytes,
               [](auto texel) { return address_of_kernel(compare_kernel<decltype(texel)>); }),
      {image, extent, content, mismatches});
  return download(mismatches, 1).front();
}

}  // namespace texprobe::gpu
