// Fetches floats from a few lines of L1, with nothing else to do, to show the texture unit's pace.

#include <bit>

#include "probes/core/experiment/texel_formats.hpp"
#include "probes/cuda/content.cuh"
#include "probes/cuda/dispatch.cuh"
#include "probes/cuda/launch_timer.hpp"
#include "probes/rate/kernel.hpp"

namespace texprobe::rate {

using namespace gpu;

namespace {

constexpr std::uint32_t items_per_pass = 8;

/// Wide enough for a warp's 96 floats, with the rows and the slice that a filter also reads.
constexpr Coord full_extent{128, 2, 2};

/// A quarter of a texel off its centre, so that a filter gives weight to every neighbour.
constexpr float off_centre = 0.75F;

struct Arguments {
  ImageView image;
  std::uint32_t* sums;
  std::uint32_t passes;
  /// Always 0, which the compiler cannot know. Adding it keeps each fetch from being the last one.
  std::uint32_t zero;
};

template <class Fetch, std::uint32_t Reads, bool LevelZero>
__global__ void __launch_bounds__(block_threads) rate_kernel(const Arguments a) {
  std::uint32_t x = threadIdx.x % warp_lanes * Reads;
  float exact_x = static_cast<float>(x) + off_centre;
  std::uint32_t sum = 0;
#pragma unroll 1
  for (std::uint32_t pass = 0; pass < a.passes; ++pass) {
#pragma unroll
    for (std::uint32_t i = 0; i < items_per_pass * Reads; ++i) {
      if constexpr (Fetch::axes == 1) {
        sum += sum_of(Fetch::load(a.image, Fetch::locate(a.image, x + (i % Reads))));
      } else {
        const auto at = Fetch::at(exact_x + static_cast<float>(i % Reads), off_centre, off_centre);
        sum += sum_of(LevelZero ? Fetch::load(a.image, at) : Fetch::plain(a.image, at));
      }
      x += a.zero;
      exact_x += __uint_as_float(a.zero);
    }
  }
  a.sums[grid_thread()] = sum;
}

/// Takes the place of a fetch type.
struct Gather : Tex2d<float4> {
  __device__ static float4 plain(const ImageView& image, Place at) {
    return tex2Dgather<float4>(image.texture, at.x, at.y);
  }
};

template <class T, std::uint32_t Reads = 1>
const void* kernel_of(const Fetches& e) {
  return on_path<T, is_texture>(e.path, [&]<class Fetch>(Fetch /*fetch*/) {
    constexpr bool has_levels = Fetch::axes > 1;
    return address_of_kernel(e.level_zero ? rate_kernel<Fetch, Reads, has_levels>
                                          : rate_kernel<Fetch, Reads, false>);
  });
}

/// The floats that one fetch returns.
std::uint32_t floats_in(const Fetches& e) {
  if (e.kind == Fetches::Kind::rate) return std::max(1U, e.texel_bytes / 4);
  return e.filter == Filter::gather ? 4 : channels_of(e.format);
}

/// A texel whose channels are all 1, or a compressed block of such texels.
std::vector<std::uint8_t> white_in(Format format) {
  // In the older schemes a block starts with two colours, and an index of 0 picks the first.
  const std::vector<std::uint8_t> colours{0xFF, 0xFF, 0xFF, 0xFF, 0, 0, 0, 0};
  std::vector<std::uint8_t> bytes(bytes_of(format), 0xFF);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (format == Format::bc7)
      bytes[i] = i == 0 ? 0xC0 : 0xFF;
    else if (format == Format::bc1 || (format == Format::bc3 && i >= 8))
      bytes[i] = colours[i % 8];
    else if (is_compressed(format))
      bytes[i] = i % 8 < 2 ? 0xFF : 0;
    else if (traits_of(format).channel == Channel::f16)
      bytes[i] = i % 2 == 0 ? 0 : 0x3C;
    else if (!is_normalized(format))
      bytes[i] = std::bit_cast<std::array<std::uint8_t, 4>>(1.F)[i % 4];
  }
  return bytes;
}

/// A white image of `shape`, which has a format. An array is kept in `own`.
ImageView white_image(LaunchTimer& timer, ImageShape shape, std::optional<ArrayImage>& own) {
  const std::vector<std::uint8_t> white = white_in(*shape.format);
  const bool compressed = is_compressed(*shape.format);
  if (compressed) shape.extent[1] = 4;
  std::vector<std::uint8_t> bytes(shape.bytes());
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = white[i % white.size()];
  ImageView image = timer.images->get(
      is_array(shape.path)
          ? ImageShape{Path::global, 1, {static_cast<std::uint32_t>(bytes.size()), 1, 1}}
          : shape);
  copy(reinterpret_cast<std::uint8_t*>(image.memory), bytes.data(), bytes.size());
  if (!is_array(shape.path)) return image;
  image.texture = own.emplace(shape).texture.get();
  const std::size_t row_bytes = shape.extent[0] / 4 * white.size();
  if (compressed)
    check(cudaMemcpy2DToArray(own->array.get(), 0, 0, image.memory, row_bytes, row_bytes, 1,
                              cudaMemcpyDeviceToDevice),
          "cudaMemcpy2DToArray");
  else
    upload(image.memory, own->array.get(), shape);
  return image;
}

const void* kernel_for(const Fetches& e) {
  if (e.filter == Filter::gather) return address_of_kernel(rate_kernel<Gather, 1, false>);
  if (floats_in(e) == 4) return kernel_of<float4>(e);
  if (floats_in(e) == 2) return kernel_of<float2>(e);
  return e.reads == 3 ? kernel_of<float, 3>(e) : kernel_of<float>(e);
}

}  // namespace

Launch launch_for(const Fetches& e, const Gpu& gpu) { return on_each_sm(kernel_for(e), gpu); }

Measurement time_on_gpu(LaunchTimer& timer, const Fetches& e) {
  const Launch plan = ready(launch_for(e, timer.gpu));
  ImageShape shape{e.path,
                   e.texel_bytes,
                   {1, 1, 1},
                   e.filter == Filter::linear ? Sampling::filtered : Sampling::nearest};
  std::copy_n(full_extent.begin(), axes_of(e.path), shape.extent.begin());
  if (e.kind == Fetches::Kind::format_rate) shape.format = e.format;
  shape.gathered = e.filter == Filter::gather;
  std::optional<ArrayImage> own;
  const ImageView image =
      shape.format ? white_image(timer, shape, own) : filled(*timer.images, shape, Content::ones);
  const std::uint32_t fetches = items_per_pass * e.reads;
  const Measurement measurement = timer.time(
      std::uint64_t{plan.threads()} * fetches,
      [&](std::uint32_t passes) { launch(plan, Arguments{image, timer.sums(), passes, 0}); },
      {.settles = Settles::at_once});
  const std::uint32_t floats = measurement.passes * fetches * floats_in(e);
  timer.check_sums(e, plan,
                   [&](unsigned /*thread*/) { return floats * std::bit_cast<std::uint32_t>(1.F); });
  return measurement;
}

}  // namespace texprobe::rate
