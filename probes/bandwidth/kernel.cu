// Reads, writes or copies an image as fast as the whole GPU can.

#include <bit>

#include "probes/bandwidth/kernel.hpp"
#include "probes/cuda/content.cuh"
#include "probes/cuda/dispatch.cuh"
#include "probes/cuda/launch_timer.hpp"

namespace texprobe::bandwidth {

using namespace gpu;

namespace {

/// In one pass a thread takes two steps, and at each one a texel from each quarter of the image.
/// With these eight in flight, 32 warps on each SM keep DRAM busy at 4 bytes a lane.
constexpr std::uint32_t quarters = 4;
constexpr std::uint32_t steps_per_pass = 2;
constexpr std::uint32_t in_flight = quarters * steps_per_pass;

/// The low bits of `value`, moved to where `mask` has its bits.
constexpr std::uint32_t deposit(std::uint32_t value, std::uint32_t mask) {
  std::uint32_t placed = 0;
  for (; mask != 0; value /= 2, mask &= mask - 1) placed |= value % 2 * (mask & (0 - mask));
  return placed;
}

/// In linear memory the quarters take turns every this many bytes, so that one address and three
/// constants reach all four. With an address for each, arithmetic would be slower than L1.
constexpr auto turn_bytes = static_cast<std::uint32_t>(least_stream_bytes / quarters);

/// SMs' requests for one line can be merged on their way to L2, which would flatter it. So where
/// the footprint allows, each block reads a region of its own. Shared memory then takes all that it
/// can of L1, and a region has four times what any GPU has left.
constexpr std::uint64_t region_bytes = 128 * kib;

/// How many regions the image of `e` is cut into: about one for each block, or else just one.
std::uint32_t regions_for(const Stream& e, unsigned blocks) {
  const std::uint64_t regions = volume(e.extent) * e.texel_bytes / region_bytes;
  // Idle lanes skip lines, and L1 could hold the rest. An image needs its L1, since several warps
  // read each line.
  const bool suits = e.level == Level::l2 && axes_of(e.path) == 1 && e.kind == Stream::Kind::read &&
                     e.lanes == warp_lanes && e.stride[0] == 1;
  return suits && 16 * regions >= 15 * blocks ? static_cast<std::uint32_t>(regions) : 1;
}

/// The links that each thread takes in the first quarter. A block covers one tile: a run of linear
/// memory, or 32 by 32 texels of an image. It moves on by an odd number of tiles at each step, so
/// it visits them all before it sees one again, and its own L1 cannot serve a footprint meant for
/// L2.
struct Course {
  /// What the next quarter adds to a link, and the bits that are left for the place within it.
  std::uint32_t quarter_step;
  std::uint32_t place_mask;
  /// What the next lane and the next warp add to a place, and the bits that they fill.
  std::uint32_t lane_step;
  std::uint32_t warp_step;
  std::uint32_t within_tile;
  std::uint32_t offset;
  /// The bits of a link that tell the tiles apart.
  std::uint32_t tile_mask;
  std::uint32_t tiles_per_step;
  /// The bits that tell the regions apart.
  std::uint32_t region_mask = 0;

  Course(const Stream& e, const Packing& packing, unsigned blocks)
      : lane_step{e.stride[0]}, offset{e.offset}, tiles_per_step{blocks | 1U} {
    const auto links = static_cast<std::uint32_t>(volume(e.extent));
    const bool linear = axes_of(e.path) == 1;
    quarter_step = linear ? turn_bytes / e.texel_bytes : links / quarters;
    place_mask = (links - 1) & ~((quarters - 1) * quarter_step);
    warp_step = linear ? warp_lanes * lane_step : 1U << packing.y_shift;
    within_tile =
        linear ? std::bit_ceil(block_threads * lane_step) - 1 : (warp_lanes - 1) * (1 + warp_step);
    tile_mask = deposit(~within_tile, place_mask);
    for (std::uint32_t regions = regions_for(e, blocks); regions > 1; regions /= 2) {
      region_mask |= std::bit_floor(tile_mask);
      tile_mask &= ~region_mask;
    }
  }

  [[nodiscard]] constexpr std::uint32_t tile(std::uint32_t block, std::uint32_t step) const {
    return deposit(block + (step * tiles_per_step), tile_mask);
  }
  [[nodiscard]] constexpr std::uint32_t own(std::uint32_t block, std::uint32_t thread) const {
    const std::uint32_t place =
        offset + (thread % warp_lanes * lane_step) + (thread / warp_lanes * warp_step);
    return deposit(place & within_tile, place_mask) | deposit(block, region_mask);
  }
};

struct Arguments {
  ImageView image;
  ImageView destination;
  Course course;
  std::uint32_t lanes;
  std::uint32_t* sums;
  std::uint32_t first_step = 0;
  std::uint32_t passes = 0;
};

/// The `in_flight` texels of one of a thread's passes.
struct Pass {
  std::array<std::uint32_t, steps_per_pass> firsts;
  std::uint32_t quarter_step;

  [[nodiscard]] __device__ std::uint32_t link(std::uint32_t i) const {
    return firsts[i / quarters] + (i % quarters * quarter_step);
  }
  template <class Fetch>
  [[nodiscard]] __device__ auto place(const ImageView& image, std::uint32_t i) const {
    if constexpr (Fetch::axes == 1) {
      return Fetch::locate(image, firsts[i / quarters]) +
             static_cast<int>(i % quarters * turn_bytes / sizeof(typename Fetch::Texel));
    } else {
      return Fetch::locate(image, link(i));
    }
  }
  template <class Fetch>
  [[nodiscard]] __device__ auto fetch(const ImageView& image, std::uint32_t i) const {
    return Fetch::load(image, place<Fetch>(image, i));
  }
};

template <class Work>
__device__ void for_each_pass(const Arguments& a, Work work) {
  if (threadIdx.x % warp_lanes >= a.lanes) return;
  const Course& course = a.course;
  const std::uint32_t own = course.own(blockIdx.x, threadIdx.x);
  // Subtraction borrows across the gaps in a mask, where addition would not carry.
  const std::uint32_t back = course.tile(0, UINT32_MAX);
  std::uint32_t tile = course.tile(blockIdx.x, a.first_step);
#pragma unroll 1
  for (std::uint32_t done = 0; done < a.passes; ++done) {
    Pass pass{{}, course.quarter_step};
#pragma unroll
    for (std::uint32_t& first : pass.firsts) {
      first = tile | own;
      tile = (tile - back) & course.tile_mask;
    }
    work(pass);
  }
}

template <class Fetch, class Other = Fetch>
__global__ void __launch_bounds__(block_threads) read_kernel(const Arguments a) {
  std::uint32_t sum = 0;
  for_each_pass(a, [&](const Pass& pass) {
#pragma unroll
    for (std::uint32_t i = 0; i < in_flight; i += 2)
      sum += sum_of(pass.fetch<Fetch>(a.image, i)) + sum_of(pass.fetch<Other>(a.image, i + 1));
  });
  a.sums[grid_thread()] = sum;
}

template <class Fetch>
__global__ void __launch_bounds__(block_threads) write_kernel(const Arguments a) {
  for_each_pass(a, [&](const Pass& pass) {
#pragma unroll
    for (std::uint32_t i = 0; i < in_flight; ++i) {
      Fetch::store(a.destination, pass.place<Fetch>(a.destination, i),
                   texel_from<typename Fetch::Texel>(first_word(pass.link(i), Content::numbered)));
    }
  });
}

template <class Fetch>
__global__ void __launch_bounds__(block_threads) copy_kernel(const Arguments a) {
  using Store = Global<typename Fetch::Texel>;
  for_each_pass(a, [&](const Pass& pass) {
    std::array<typename Fetch::Texel, in_flight> texels{};
#pragma unroll
    for (std::uint32_t i = 0; i < in_flight; ++i) texels[i] = pass.fetch<Fetch>(a.image, i);
#pragma unroll
    for (std::uint32_t i = 0; i < in_flight; ++i)
      Store::store(a.destination, Store::locate(a.destination, pass.link(i)), texels[i]);
  });
}

/// Reads back what the last launch must have stored.
template <class T>
__global__ void __launch_bounds__(block_threads) read_back_kernel(const Arguments a) {
  const ImageView& image = a.destination;
  std::uint32_t sum = 0;
  for_each_pass(a, [&](const Pass& pass) {
#pragma unroll
    for (std::uint32_t i = 0; i < in_flight; ++i) {
      sum += sum_of(image.is_array() ? pass.fetch<Surface<T>>(image, i)
                                     : *Global<T>::locate(image, pass.link(i)));
    }
  });
  a.sums[grid_thread()] = sum;
}

const void* kernel_for(const Stream& e) {
  const Path path = e.path;
  return on_texel(e.texel_bytes, [&](auto texel) {
    using T = decltype(texel);
    if (e.rival) return address_of_kernel(read_kernel<Tex1d<T>, Global<T>>);
    if (e.kind == Stream::Kind::write)
      return on_path<T, can_write>(
          path, [](auto fetch) { return address_of_kernel(write_kernel<decltype(fetch)>); });
    return on_path<T>(path, [&](auto fetch) {
      return address_of_kernel(e.kind == Stream::Kind::read ? read_kernel<decltype(fetch)>
                                                            : copy_kernel<decltype(fetch)>);
    });
  });
}

std::uint32_t expected_sum(const Arguments& a, unsigned thread) {
  if (thread % warp_lanes >= a.lanes) return 0;
  const std::uint32_t own = a.course.own(thread / block_threads, thread % block_threads);
  std::uint32_t sum = 0;
  for (std::uint32_t step = 0; step < a.passes * steps_per_pass; ++step) {
    const std::uint32_t tile = a.course.tile(thread / block_threads, a.first_step + step);
    for (std::uint32_t quarter = 0; quarter < quarters; ++quarter)
      sum += texel_sum(tile + own + (quarter * a.course.quarter_step), Content::numbered,
                       a.image.texel_bytes);
  }
  return sum;
}

}  // namespace

Launch launch_for(const Stream& e, const Gpu& gpu) {
  Launch plan = on_each_sm(kernel_for(e), gpu);
  plan.carveout_percent = regions_for(e, gpu.sm_count) == 1 ? 0 : 100;
  return plan;
}

Measurement time_on_gpu(LaunchTimer& timer, const Stream& e) {
  const Launch plan = ready(launch_for(e, timer.gpu));
  const ImageView image =
      filled(*timer.images, {e.path, e.texel_bytes, e.extent},
             e.kind == Stream::Kind::write ? Content::renumbered : Content::numbered);
  Arguments a{image, image, Course{e, image.packing, timer.gpu.sm_count}, e.lanes, timer.sums()};
  std::function<void(std::uint32_t)> rearrange;
  if (e.kind == Stream::Kind::copy) {
    // Within L2, a copy's rate varies by an eighth with the pages that its two ends lie on.
    const std::uint32_t places = e.level == Level::l2 ? timed_launches : 1;
    const Coord line{places * static_cast<std::uint32_t>(volume(e.extent)), 1, 1};
    a.destination =
        filled(*timer.second_images, {Path::global, e.texel_bytes, line}, Content::renumbered);
    if (places > 1) {
      rearrange = [&, first = a.destination.memory](std::uint32_t place) {
        a.destination.memory = first + (place * volume(e.extent) * e.texel_bytes);
      };
    }
  }
  const std::uint64_t operations = std::uint64_t{plan.threads()} / warp_lanes * e.lanes * in_flight;
  const auto go_on = [&](std::uint32_t passes) {
    // Each launch starts where the last one stopped, so a slow one cannot stay inside L2.
    a.first_step += a.passes * steps_per_pass;
    a.passes = passes;
    launch(plan, a);
  };
  // In a second lap, a fast block would catch up with a slow one and find its tiles in L2.
  const std::uint32_t tiles = 1U << std::popcount(a.course.tile_mask);
  const std::uint32_t lap = std::max(1U, tiles / a.course.tiles_per_step / steps_per_pass);
  const Measurement measurement =
      e.level == Level::dram
          ? timer.time(operations, go_on, {.settles = Settles::late, .most = lap})
          : timer.time(operations, go_on, {.settles = Settles::at_once, .rearrange = rearrange});
  if (e.kind != Stream::Kind::read) {
    const auto read_back = [](auto texel) {
      return address_of_kernel(read_back_kernel<decltype(texel)>);
    };
    launch(on_each_sm(on_texel(e.texel_bytes, read_back), timer.gpu), a);
  }
  timer.check_sums(e, plan, [&](unsigned thread) { return expected_sum(a, thread); });
  return measurement;
}

}  // namespace texprobe::bandwidth
