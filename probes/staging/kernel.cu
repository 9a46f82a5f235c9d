// Each block brings one tile after another into shared memory, and waits until it is all there.

#include <bit>

#include "probes/cuda/content.cuh"
#include "probes/cuda/dispatch.cuh"
#include "probes/cuda/launch_timer.hpp"
#include "probes/staging/kernel.hpp"

namespace texprobe::staging {

using namespace gpu;

namespace {

/// While one block waits for its tile, the others keep the memory busy.
constexpr std::uint32_t tile_threads = 256;
constexpr std::uint32_t blocks_on_sm = block_threads / tile_threads;

constexpr std::uint32_t tile_words = tile_bytes / sizeof(std::uint32_t);

struct Arguments {
  ImageView image;
  std::uint32_t tiles;
  /// It is odd, so a block visits every tile before it sees one again.
  std::uint32_t tiles_per_pass;
  /// The stride is `odd` times two to the power of `twos`.
  std::uint32_t odd;
  std::uint32_t twos;
  std::uint32_t* sums;
  std::uint32_t passes = 0;

  [[nodiscard]] constexpr std::uint32_t tile(std::uint32_t block, std::uint32_t pass) const {
    return (block + (pass * tiles_per_pass)) & (tiles - 1);
  }
  /// Where texel `i` of a tile of `texels` goes. Each place is taken once, as in a transposition.
  [[nodiscard]] constexpr std::uint32_t place(std::uint32_t i, std::uint32_t texels) const {
    const std::uint32_t far = (i * odd % texels) << twos;
    return (far % texels) + (far / texels);
  }
};

/// The word of each tile that a thread adds to its sum.
constexpr std::uint32_t checked_word(std::uint32_t thread, std::uint32_t pass) {
  return (thread + (pass * tile_threads)) % tile_words;
}

// An architecture that lacks one of these instructions gets an empty function, which never runs.

template <class T>
__device__ void copy_async([[maybe_unused]] T* to, [[maybe_unused]] const T* from) {
#if __CUDA_ARCH__ >= 800
  const auto address = static_cast<std::uint32_t>(__cvta_generic_to_shared(to));
  // Only the widest copy can go past L1.
  if constexpr (sizeof(T) == 16)
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address), "l"(from) : "memory");
  else
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(address), "l"(from),
                 "n"(sizeof(T))
                 : "memory");
#endif
}

__device__ void await_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

/// One thread asks the tensor copy engine for the whole tile, and waits for it.
__device__ void copy_tile([[maybe_unused]] void* to, [[maybe_unused]] const void* from,
                          [[maybe_unused]] std::uint32_t pass) {
#if __CUDA_ARCH__ >= 900
  __shared__ std::uint64_t arrivals;
  if (threadIdx.x != 0) return;
  const auto barrier = static_cast<std::uint32_t>(__cvta_generic_to_shared(&arrivals));
  if (pass == 0)
    asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async;" ::"r"(barrier) : "memory");
  asm volatile(
      "mbarrier.arrive.expect_tx.shared.b64 _, [%0], %3;"
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%1], [%2], %3, [%0];" ::
          "r"(barrier),
      "r"(static_cast<std::uint32_t>(__cvta_generic_to_shared(to))), "l"(from), "n"(tile_bytes)
      : "memory");
  for (std::uint32_t done = 0; done == 0;) {
    asm volatile(
        "{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
        : "=r"(done)
        : "r"(barrier), "r"(pass % 2)
        : "memory");
  }
#endif
}

template <class T, Method By>
__global__ void __launch_bounds__(tile_threads, blocks_on_sm) staging_kernel(const Arguments a) {
  using Fetch = std::conditional_t<By == Method::texture, Tex1d<T>, Global<T>>;
  constexpr std::uint32_t texels = tile_bytes / sizeof(T);
  __shared__ __align__(128) std::array<T, texels> tile;
  std::uint32_t sum = 0;
#pragma unroll 1
  for (std::uint32_t pass = 0; pass < a.passes; ++pass) {
    const auto first = Fetch::locate(a.image, a.tile(blockIdx.x, pass) * texels);
    if constexpr (By == Method::tensor) {
      copy_tile(tile.data(), first, pass);
    } else {
#pragma unroll
      for (std::uint32_t row = 0; row < texels; row += tile_threads) {
        T& place = tile[a.place(row + threadIdx.x, texels)];
        const auto from = first + static_cast<int>(threadIdx.x) + static_cast<int>(row);
        if constexpr (By == Method::async)
          copy_async(&place, from);
        else
          place = Fetch::load(a.image, from);
      }
      if constexpr (By == Method::async) await_copies();
    }
    __syncthreads();
    sum += reinterpret_cast<const std::uint32_t*>(tile.data())[checked_word(threadIdx.x, pass)];
    __syncthreads();
  }
  a.sums[grid_thread()] = sum;
}

template <class T>
const void* kernel_for(Method method) {
  if (method == Method::load) return address_of_kernel(staging_kernel<T, Method::load>);
  return address_of_kernel(method == Method::texture ? staging_kernel<T, Method::texture>
                                                     : staging_kernel<T, Method::async>);
}

const void* kernel_for(const Staging& e) {
  const Method method = e.method;
  if (method == Method::tensor) return address_of_kernel(staging_kernel<uint4, Method::tensor>);
  if (e.texel_bytes == sizeof(uint4)) return kernel_for<uint4>(method);
  return e.texel_bytes == sizeof(uint2) ? kernel_for<uint2>(method)
                                        : kernel_for<std::uint32_t>(method);
}

/// The machine code that will run decides, since the driver may have made it from older PTX.
void check_instructions(Method method, const Launch& plan, const Gpu& gpu) {
  if (method != Method::async && method != Method::tensor) return;
  const std::uint32_t needed = method == Method::async ? 80 : 90;
  cudaFuncAttributes code{};
  check(cudaFuncGetAttributes(&code, plan.kernel), "cudaFuncGetAttributes");
  if (std::cmp_greater_equal(code.ptxVersion, needed)) return;
  throw CannotRun("the method " + name_of(method) + " needs " +
                  (gpu.sm.number < needed ? "a GPU of" : "a build for") + " compute capability " +
                  std::to_string(needed / 10) + ".0 or later");
}

std::uint32_t expected_sum(const Arguments& a, unsigned thread) {
  const std::uint32_t texels = tile_bytes / a.image.texel_bytes;
  const std::uint32_t words = tile_words / texels;
  std::vector<std::uint32_t> texel_at(texels);
  for (std::uint32_t i = 0; i < texels; ++i) texel_at[a.place(i, texels)] = i;
  std::uint32_t sum = 0;
  for (std::uint32_t pass = 0; pass < a.passes; ++pass) {
    const std::uint32_t word = checked_word(thread % tile_threads, pass);
    const std::uint32_t number =
        (a.tile(thread / tile_threads, pass) * texels) + texel_at[word / words];
    sum += first_word(number, Content::numbered) + (word % words);
  }
  return sum;
}

}  // namespace

Launch launch_for(const Staging& e, const Gpu& gpu) {
  // Shared memory is given out in units of at most this, and the barrier needs one more.
  constexpr std::uint32_t unit_bytes = 256;
  const std::uint32_t block_bytes = tile_bytes + unit_bytes + gpu.sm.reserved_bytes;
  const std::uint32_t blocks = std::min(blocks_on_sm, gpu.sm.shared_bytes / block_bytes);
  Launch plan = on_each_sm(kernel_for(e), gpu, blocks, tile_threads);
  // Loads that are under way need lines of L1, so the carve-out is no larger than it must be.
  plan.carveout_percent =
      static_cast<int>(1 + (((100 * blocks * block_bytes) - 1) / gpu.sm.shared_bytes));
  return plan;
}

Measurement time_on_gpu(LaunchTimer& timer, const Staging& e) {
  const Launch plan = ready(launch_for(e, timer.gpu));
  check_instructions(e.method, plan, timer.gpu);
  const ImageShape shape{e.path, e.texel_bytes, e.extent};
  const auto twos = static_cast<std::uint32_t>(std::countr_zero(e.stride[0]));
  Arguments a{filled(*timer.images, shape, Content::numbered),
              static_cast<std::uint32_t>(shape.bytes() / tile_bytes),
              plan.grid[0] | 1U,
              e.stride[0] >> twos,
              twos,
              timer.sums()};
  const auto queue = [&](std::uint32_t passes) {
    a.passes = passes;
    launch(plan, a);
  };
  // In a second lap, a fast block would catch up with a slow one and find its tiles in L2.
  const std::uint32_t lap = std::max(1U, a.tiles / a.tiles_per_pass);
  const Measurement measurement =
      timer.time(std::uint64_t{plan.grid[0]} * tile_bytes / e.texel_bytes, queue,
                 e.level == Level::dram ? Passes{.settles = Settles::late, .most = lap} : Passes{});
  timer.check_sums(e, plan, [&](unsigned thread) { return expected_sum(a, thread); });
  return measurement;
}

}  // namespace texprobe::staging
