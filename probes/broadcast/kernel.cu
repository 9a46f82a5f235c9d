// Every warp reads a small table from end to end, with its lanes together or apart.

#include <type_traits>

#include "probes/broadcast/kernel.hpp"
#include "probes/cuda/content.cuh"
#include "probes/cuda/dispatch.cuh"
#include "probes/cuda/launch_timer.hpp"

namespace texprobe::broadcast {

using namespace gpu;

namespace {

__constant__ std::array<uint4, max_table_bytes / sizeof(uint4)> constant_table;
extern __shared__ uint4 shared_table[];  // NOLINT(*-avoid-c-arrays)

template <class T>
struct Constant : ByIndex<T> {
  __device__ static T load(const ImageView& /*image*/, int at) {
    return reinterpret_cast<const T*>(constant_table.data())[at];
  }
};

template <class T>
struct Shared : ByIndex<T> {
  __device__ static T& load(const ImageView& /*image*/, int at) {
    return reinterpret_cast<T*>(shared_table)[at];
  }
};

struct Arguments {
  ImageView image;
  std::uint32_t entries;
  std::uint32_t spread;
  std::uint32_t stride;
  std::uint32_t* sums;
  std::uint32_t passes = 0;
  /// Always 0, which the compiler cannot know. Adding it keeps the table out of registers.
  std::uint32_t zero = 0;

  [[nodiscard]] constexpr std::uint32_t first_entry(std::uint32_t thread) const {
    return thread % warp_lanes * spread / warp_lanes * stride;
  }
};

template <class Fetch>
__global__ void __launch_bounds__(block_threads) broadcast_kernel(const Arguments a) {
  using T = Fetch::Texel;
  if constexpr (std::is_same_v<Fetch, Shared<T>>) {
    for (std::uint32_t i = threadIdx.x; i < a.entries; i += blockDim.x)
      Fetch::load(a.image, static_cast<int>(i)) = *Global<T>::locate(a.image, i);
    __syncthreads();
  }
  auto first = Fetch::locate(a.image, a.first_entry(threadIdx.x));
  std::uint32_t sum = 0;
#pragma unroll 1
  for (std::uint32_t pass = 0; pass < a.passes; ++pass, first += a.zero) {
#pragma unroll
    for (int entry = 0; entry < int{table_entries}; ++entry)
      sum += sum_of(Fetch::load(a.image, first + entry));
  }
  a.sums[grid_thread()] = sum;
}

template <class T>
const void* kernel_for(Path path) {
  const auto pick = [](auto fetch) { return address_of_kernel(broadcast_kernel<decltype(fetch)>); };
  if (path == Path::constant) return pick(Constant<T>{});
  return path == Path::shared ? pick(Shared<T>{}) : on_path<T, is_linear>(path, pick);
}

const void* kernel_for(const Broadcast& e) {
  if (e.texel_bytes == sizeof(uint4)) return kernel_for<uint4>(e.path);
  return e.texel_bytes == sizeof(uint2) ? kernel_for<uint2>(e.path)
                                        : kernel_for<std::uint32_t>(e.path);
}

}  // namespace

Launch launch_for(const Broadcast& e, const Gpu& gpu) {
  Launch plan = on_each_sm(kernel_for(e), gpu);
  if (e.path == Path::shared)
    plan.shared_bytes = static_cast<std::uint32_t>(entries_of(e) * e.texel_bytes);
  return plan;
}

Measurement time_on_gpu(LaunchTimer& timer, const Broadcast& e) {
  const Launch plan = ready(launch_for(e, timer.gpu));
  const auto entries = static_cast<std::uint32_t>(entries_of(e));
  const ImageShape shape{e.path, e.texel_bytes, {entries, 1, 1}};
  Arguments a{filled(*timer.images, shape, Content::numbered), entries, e.spread, e.stride[0],
              timer.sums()};
  if (e.path == Path::constant) {
    check(cudaMemcpyToSymbolAsync(constant_table, a.image.memory, shape.bytes(), 0,
                                  cudaMemcpyDeviceToDevice),
          "cudaMemcpyToSymbolAsync");
  }
  const Measurement measurement = timer.time(std::uint64_t{plan.threads()} * table_entries,
                                             [&](std::uint32_t passes) {
                                               a.passes = passes;
                                               launch(plan, a);
                                             },
                                             {.settles = Settles::at_once});
  timer.check_sums(e, plan, [&](unsigned thread) {
    std::uint32_t sum = 0;
    for (std::uint32_t entry = 0; entry < table_entries; ++entry)
      sum += texel_sum(a.first_entry(thread) + entry, Content::numbered, e.texel_bytes);
    return sum * a.passes;
  });
  return measurement;
}

}  // namespace texprobe::broadcast
