// Writes every texel of a 2D image once in each pass, with successive threads in a given order.

#include <bit>

#include "probes/cuda/content.cuh"
#include "probes/cuda/dispatch.cuh"
#include "probes/cuda/launch_timer.hpp"
#include "probes/store/kernel.hpp"
#include "probes/store/opengl.cuh"

namespace texprobe::store {

using namespace gpu;

namespace {

struct Arguments {
  ImageView image;
  /// The image is 2^x_bits by 2^y_bits.
  std::uint32_t x_bits;
  std::uint32_t y_bits;
  std::uint32_t passes;
};

/// Bits 0, 2, 4 and so on, moved together.
__device__ std::uint32_t even_bits(std::uint32_t bits) {
  bits &= 0x55555555U;
  bits = (bits | (bits >> 1U)) & 0x33333333U;
  bits = (bits | (bits >> 2U)) & 0x0F0F0F0FU;
  bits = (bits | (bits >> 4U)) & 0x00FF00FFU;
  return (bits | (bits >> 8U)) & 0xFFFFU;
}

/// The number in row order of the texel that comes at `turn` in the order `Of`.
template <Order Of>
__device__ std::uint32_t link_at(const Arguments& a, std::uint32_t turn) {
  const auto link = [&](std::uint32_t x, std::uint32_t y) { return x | (y << a.x_bits); };
  if constexpr (Of == Order::column) {
    return link(turn >> a.y_bits, turn & ((1U << a.y_bits) - 1));
  } else if constexpr (Of == Order::tile) {
    const std::uint32_t along = turn / warp_lanes * 8;
    return link((along & ((1U << a.x_bits) - 1)) + (turn % 8),
                ((along >> a.x_bits) * 4) + (turn / 8 % 4));
  } else if constexpr (Of == Order::morton) {
    return link(even_bits(turn), even_bits(turn >> 1U));
  } else {
    return turn;
  }
}

template <class Fetch, Order Of>
__global__ void __launch_bounds__(block_threads) store_kernel(const Arguments a) {
  constexpr std::uint32_t run = Of == Order::run ? run_texels : 1;
  const std::uint32_t texels = 1U << (a.x_bits + a.y_bits);
  const std::uint32_t step = gridDim.x * blockDim.x * run;
  const std::uint32_t lap = (texels + run - 1) / run * run;
  // One pass runs on into the next, so that a small image still gives every thread work.
  std::uint32_t first = grid_thread() * run;
  for (std::uint32_t pass = 0; pass < a.passes; ++pass, first -= lap) {
    for (; first < lap; first += step) {
      for (std::uint32_t i = 0; i < run && (run == 1 || first + i < texels); ++i) {
        const std::uint32_t link = link_at<Of>(a, first + i);
        Fetch::store(a.image, Fetch::locate(a.image, link),
                     texel_from<typename Fetch::Texel>(first_word(link, Content::numbered)));
      }
    }
  }
}

template <class Fetch>
const void* kernel_for(Order order) {
  switch (order) {
    case Order::row: return address_of_kernel(store_kernel<Fetch, Order::row>);
    case Order::column: return address_of_kernel(store_kernel<Fetch, Order::column>);
    case Order::tile: return address_of_kernel(store_kernel<Fetch, Order::tile>);
    case Order::morton: return address_of_kernel(store_kernel<Fetch, Order::morton>);
    default: return address_of_kernel(store_kernel<Fetch, Order::run>);
  }
}

Measurement time_stores_to(const ImageView& image, LaunchTimer& timer, const Stores& e,
                           const Launch& plan) {
  const auto refill = [&](std::uint32_t /*launch*/) { fill(image, e.extent, Content::renumbered); };
  refill(0);
  const auto x_bits = static_cast<std::uint32_t>(std::countr_zero(e.extent[0]));
  const auto y_bits = static_cast<std::uint32_t>(std::countr_zero(e.extent[1]));
  const auto queue = [&](std::uint32_t passes) {
    launch(plan, Arguments{image, x_bits, y_bits, passes});
  };
  // Each filling of an image in DRAM sets a pace that later launches keep, a tenth more or less.
  const Measurement measurement = e.level == Level::dram
                                      ? timer.time(volume(e.extent), queue, {.rearrange = refill})
                                      : timer.time(volume(e.extent), queue);
  if (const auto missed = count_mismatches(image, e.extent, Content::numbered, timer.results))
    throw RunError("stores in " + name_of(e.order) + " order on " + name_of(e.path) + " missed " +
                   std::to_string(missed) + " texels");
  return measurement;
}

Measurement time_mapping(LaunchTimer& timer, const Stores& e) {
  RenderBuffer buffer{e.extent};
  const auto map = [&] {
    buffer.map();
    buffer.unmap();
  };
  return timer.time_calls(1, map, Repeats::until_they_agree);
}

}  // namespace

Launch launch_for(const Stores& e, const Gpu& gpu) {
  const void* const kernel = on_texel(e.texel_bytes, [&](auto texel) {
    return on_path<decltype(texel), can_write>(
        e.path, [&](auto fetch) { return kernel_for<decltype(fetch)>(e.order); });
  });
  return on_each_sm(kernel, gpu);
}

Measurement time_on_gpu(LaunchTimer& timer, const Stores& e) {
  if (e.kind == Stores::Kind::gl_map) return time_mapping(timer, e);
  const Launch plan = ready(launch_for(e, timer.gpu));
  const Coord& extent = e.extent;
  if (e.kind == Stores::Kind::store)
    return time_stores_to(timer.images->get({e.path, e.texel_bytes, extent}), timer, e, plan);
  RenderBuffer buffer{extent};
  buffer.map();
  const Measurement measurement = time_stores_to(buffer.as_surface(), timer, e, plan);
  buffer.unmap();
  std::uint32_t number = (extent[1] - 1) * extent[0];
  for (const std::uint32_t texel : buffer.last_row())
    if (texel != first_word(number++, Content::numbered))
      throw RunError("OpenGL does not see what was stored in its render buffer");
  return measurement;
}

bool can_run(const Stores& e) { return e.kind == Stores::Kind::store || lack_of_opengl().empty(); }

}  // namespace texprobe::store
