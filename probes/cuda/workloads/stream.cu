// Reads, writes or copies an image as fast as the whole GPU can.

#include <bit>
#include <type_traits>

#include "content.cuh"
#include "dispatch.cuh"
#include "queue.hpp"
#include "workloads.hpp"

namespace texprobe::gpu {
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

/// The links that each thread takes. A block covers one tile: a run of linear memory, or 32 by 32
/// texels of an image. It moves on by an odd number of tiles at each step, so it visits them all
/// before it sees one again, and its own L1 cannot serve a footprint meant for L2.
struct Course {
  std::uint32_t quarter_links;
  /// The bits of a link that tell the tiles of a quarter apart.
  std::uint32_t tile_mask;
  std::uint32_t tiles_per_step;
  /// What the next lane and the next warp add to a link.
  std::uint32_t lane_step;
  std::uint32_t warp_step;
  std::uint32_t offset;

  Course(const Experiment& e, const Packing& packing, unsigned blocks)
      : quarter_links{static_cast<std::uint32_t>(volume(e.workload.extent) / quarters)},
        tiles_per_step{blocks | 1U},
        lane_step{e.stride[0]},
        warp_step{axes_of(e.path) == 1 ? warp_lanes * lane_step : 1U << packing.y_shift},
        offset{e.workload.offset} {
    const std::uint32_t within_tile = axes_of(e.path) == 1
                                          ? std::bit_ceil(block_threads * lane_step) - 1
                                          : (warp_lanes - 1) * (1 + warp_step);
    tile_mask = (quarter_links - 1) & ~within_tile;
  }

  [[nodiscard]] constexpr std::uint32_t tile(std::uint32_t block, std::uint32_t step) const {
    return deposit(block + (step * tiles_per_step), tile_mask);
  }
  [[nodiscard]] constexpr std::uint32_t own(std::uint32_t thread) const {
    return offset + (thread % warp_lanes * lane_step) + (thread / warp_lanes * warp_step);
  }
  [[nodiscard]] constexpr std::uint32_t link(std::uint32_t tile_link, std::uint32_t own_link,
                                             std::uint32_t quarter) const {
    return ((tile_link + own_link) & (quarter_links - 1)) + (quarter * quarter_links);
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

/// Calls `work` with the links of each of this thread's passes.
template <class Work>
__device__ void for_each_pass(const Arguments& a, Work work) {
  if (threadIdx.x % warp_lanes >= a.lanes) return;
  const Course& course = a.course;
  const std::uint32_t own = course.own(threadIdx.x);
  // Subtraction borrows across the gaps in a mask, where addition would not carry.
  const std::uint32_t back = course.tile(0, UINT32_MAX);
  std::uint32_t tile = course.tile(blockIdx.x, a.first_step);
#pragma unroll 1
  for (std::uint32_t pass = 0; pass < a.passes; ++pass) {
    std::array<std::uint32_t, in_flight> links{};
#pragma unroll
    for (std::uint32_t i = 0; i < in_flight; ++i) {
      links[i] = course.link(tile, own, i % quarters);
      if (i % quarters == quarters - 1) tile = (tile - back) & course.tile_mask;
    }
    work(links);
  }
}

template <class Fetch>
__device__ auto fetch(const ImageView& image, std::uint32_t link) {
  return Fetch::load(image, Fetch::locate(image, link));
}

template <class Fetch, class Other = Fetch>
__global__ void __launch_bounds__(block_threads) read_kernel(const Arguments a) {
  std::uint32_t sum = 0;
  for_each_pass(a, [&](const auto& links) {
#pragma unroll
    for (std::uint32_t i = 0; i < in_flight; i += 2)
      sum += sum_of(fetch<Fetch>(a.image, links[i])) + sum_of(fetch<Other>(a.image, links[i + 1]));
  });
  a.sums[grid_thread()] = sum;
}

template <class Fetch>
__global__ void __launch_bounds__(block_threads) write_kernel(const Arguments a) {
  for_each_pass(a, [&](const auto& links) {
#pragma unroll
    for (const std::uint32_t link : links) {
      Fetch::store(a.destination, Fetch::locate(a.destination, link),
                   texel_from<typename Fetch::Texel>(first_word(link, Content::numbered)));
    }
  });
}

template <class Fetch>
__global__ void __launch_bounds__(block_threads) copy_kernel(const Arguments a) {
  using Store = Global<typename Fetch::Texel>;
  for_each_pass(a, [&](const auto& links) {
    std::array<typename Fetch::Texel, in_flight> texels{};
#pragma unroll
    for (std::uint32_t i = 0; i < in_flight; ++i) texels[i] = fetch<Fetch>(a.image, links[i]);
#pragma unroll
    for (std::uint32_t i = 0; i < in_flight; ++i)
      Store::store(a.destination, Store::locate(a.destination, links[i]), texels[i]);
  });
}

const void* kernel_for(Kernel kernel, Path path, std::uint32_t texel_bytes, bool mixed) {
  return on_texel(texel_bytes, [&](auto texel) {
    using T = decltype(texel);
    if (mixed) return address_of_kernel(read_kernel<Tex1d<T>, Global<T>>);
    if (kernel == Kernel::write) {
      return address_of_kernel(path == Path::surface ? write_kernel<Surface<T>>
                                                     : write_kernel<Global<T>>);
    }
    return on_path<T>(path, [&](auto fetch) {
      return address_of_kernel(kernel == Kernel::read ? read_kernel<decltype(fetch)>
                                                      : copy_kernel<decltype(fetch)>);
    });
  });
}

std::uint32_t expected_sum(const Arguments& a, unsigned thread) {
  if (thread % warp_lanes >= a.lanes) return 0;
  const std::uint32_t own = a.course.own(thread % block_threads);
  std::uint32_t sum = 0;
  for (std::uint32_t step = 0; step < a.passes * steps_per_pass; ++step) {
    const std::uint32_t tile = a.course.tile(thread / block_threads, a.first_step + step);
    for (std::uint32_t quarter = 0; quarter < quarters; ++quarter)
      sum += texel_sum(a.course.link(tile, own, quarter), Content::numbered, a.image.texel_bytes);
  }
  return sum;
}

}  // namespace

Measurement time_stream(Bench& bench, const Experiment& e) {
  const Workload& w = e.workload;
  const ImageView image =
      filled(*bench.images, {e.path, e.texel_bytes, w.extent},
             w.kernel == Kernel::write ? Content::renumbered : Content::numbered);
  Arguments a{image, image, Course{e, image.packing, bench.sm_count}, w.lanes, bench.sums()};
  if (w.kernel == Kernel::copy) {
    const Coord line{static_cast<std::uint32_t>(volume(w.extent)), 1, 1};
    a.destination =
        filled(*bench.second_images, {Path::global, e.texel_bytes, line}, Content::renumbered);
  }
  const void* const kernel = kernel_for(w.kernel, e.path, e.texel_bytes, e.rival.has_value());
  const std::uint64_t operations =
      std::uint64_t{bench.threads()} / warp_lanes * w.lanes * in_flight;
  const Measurement measurement = bench.time(operations, [&](std::uint32_t passes) {
    // Each launch goes on where the last one stopped, so a slow one cannot stay inside L2.
    a.first_step += a.passes * steps_per_pass;
    a.passes = passes;
    launch(kernel, bench.sm_count, block_threads, a);
  });
  if (w.kernel != Kernel::read) {
    a.image = a.destination;
    launch(kernel_for(Kernel::read, a.image.path, e.texel_bytes, false), bench.sm_count,
           block_threads, a);
  }
  bench.check_sums(e, [&](unsigned thread) { return expected_sum(a, thread); });
  return measurement;
}

}  // namespace texprobe::gpu
