// Plain kernels and copies, written apart from texprobe, that answer some of its questions again.
// No fetch is timed by itself: a figure is the time of a whole chain over its length.
#include <cuda_runtime.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <random>
#include <vector>

namespace {

/// The address of the next one.
using Link = unsigned long long;

constexpr std::size_t mib = std::size_t{1} << 20U;
constexpr int steps = 4096;

__constant__ std::array<unsigned, 16384> table;
__device__ float cycles;

/// Each entry is the next one's offset in bytes, or if `Indexed` its index.
template <bool Shared, bool Indexed>
__global__ void table_chain(unsigned at) {
  __shared__ std::array<unsigned, 256> copy;
  for (unsigned i = 0; Shared && i < copy.size(); ++i) copy[i] = table[i];
  const auto* const bytes = reinterpret_cast<const char*>(Shared ? copy.data() : table.data());
  at += threadIdx.x;
  long long start = 0;
#pragma unroll 1
  for (int lap = 0; lap < 2; ++lap) {
    start = clock64();
#pragma unroll 64
    for (int i = 0; i < steps; ++i)
      at = *reinterpret_cast<const unsigned*>(bytes + (Indexed ? 4 * at : at));
  }
  cycles = at == 1 ? 0 : static_cast<float>(clock64() - start) / steps;
}

float last_cycles() {
  float value = 0;
  cudaMemcpyFromSymbol(&value, cycles, sizeof value);
  return value;
}

template <bool Shared, bool Indexed>
float time_table(unsigned bytes) {
  std::vector<unsigned> links(table.size());
  for (unsigned at = 0; at < bytes; at += 64) links[at / 4] = (at + 64) % bytes / (Indexed ? 4 : 1);
  cudaMemcpyToSymbol(table, links.data(), sizeof table);
  table_chain<Shared, Indexed><<<1, 1>>>(0);
  return last_cycles();
}

__global__ void lay(Link* const* places, unsigned count) {
  const unsigned i = (blockIdx.x * blockDim.x) + threadIdx.x;
  *places[i] = reinterpret_cast<Link>(places[(i + 1) % count]);
}

/// The first block to arrive on `sm` reads every place, and then follows the chain past L1.
__global__ void global_chain(Link* const* places, unsigned count, unsigned sm, unsigned* taken) {
  unsigned own = 0;  // NOLINT(misc-const-correctness): the next line writes it.
  asm volatile("mov.u32 %0, %%smid;" : "=r"(own));
  if (__syncthreads_or(own == sm && threadIdx.x == 0 && atomicAdd(taken, 1) == 0 ? 1 : 0) == 0)
    return;
  Link seen = 0;
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) seen |= __ldcg(places[i]);
  if (__syncthreads_or(static_cast<int>(seen % 2)) != 0 || threadIdx.x != 0) return;
  const Link* at = places[0];
  long long start = 0;
  for (int i = 0; i < 2 * steps; ++i) {
    if (i == steps) start = clock64();
    at = reinterpret_cast<const Link*>(__ldcg(at));  // NOLINT(*-no-int-to-ptr)
  }
  cycles = at == nullptr ? 0 : static_cast<float>(clock64() - start) / steps;
}

template <class T>
T* allocated(std::size_t count) {
  T* memory = nullptr;
  cudaMalloc(&memory, count * sizeof(T));
  return memory;
}

/// 32,768 lines in random order, anywhere within `bytes`.
float time_lines(char* memory, std::size_t bytes, unsigned sm) {
  constexpr unsigned count = 32768;
  static auto* const on_gpu = allocated<Link*>(count);
  static auto* const taken = allocated<unsigned>(1);
  std::mt19937_64 random{bytes};
  std::vector<Link*> places(count);
  const std::size_t room = bytes / count / 128;
  for (std::size_t i = 0; i < count; ++i)
    places[i] = reinterpret_cast<Link*>(memory + (((i * room) + (random() % room)) * 128));
  std::ranges::shuffle(places, random);
  cudaMemcpy(static_cast<void*>(on_gpu), static_cast<void*>(places.data()), count * sizeof(void*),
             cudaMemcpyDefault);
  cudaMemset(taken, 0, sizeof *taken);
  lay<<<count / 256, 256>>>(on_gpu, count);
  global_chain<<<8192, 1024>>>(on_gpu, count, sm, taken);
  return last_cycles();
}

/// Each warp reads columns of 32 texels, 4 rows apart, at random places of a 2048 by 1024 array of
/// zeros. A column starts at a multiple of 128, plus `first`, plus a random number below `choices`.
__global__ void columns(cudaTextureObject_t texture, unsigned first, unsigned choices) {
  unsigned random = (threadIdx.x / 32 * 7919) + 1;
  unsigned zero = 0;
  __syncthreads();
  const long long start = clock64();
  for (int i = 0; i < steps; ++i) {
    random = (random * 1664525) + 1013904223;
    const unsigned top = (random >> 29U << 7U) + first + ((random >> 11U) & (choices - 1));
    zero = tex2D<unsigned>(texture, static_cast<float>(((random >> 18U) % 2048) + zero),
                           static_cast<float>((top + (threadIdx.x % 32 * 4)) % 1024));
  }
  __syncthreads();
  cycles = static_cast<float>(clock64() - start + zero) / steps / 32;
}

void print_column_costs(const void* zeros) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<unsigned>();
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  cudaMallocArray(&resource.res.array.array, &format, 2048, 1024);
  cudaMemcpy2DToArray(resource.res.array.array, 0, 0, zeros, 8192, 8192, 1024, cudaMemcpyDefault);
  const cudaTextureDesc sampling{};
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
  for (const auto& [first, choices] : {std::pair{0, 1}, {1, 1}, {2, 1}, {4, 1}, {0, 4}, {0, 128}}) {
    for (int i = 0; i < 2; ++i) columns<<<1, 1024>>>(texture, first, choices);
    std::printf("spread 128 along y, offset %d to %d: %.1f cycles\n", first, first + choices - 1,
                last_cycles());
  }
}

/// By the host's clock.
double copy_rate(void* to, const void* from, std::size_t bytes) {
  std::array<double, 9> rates{};
  for (double& rate : rates) {
    const auto start = std::chrono::steady_clock::now();
    cudaMemcpy(to, from, bytes, cudaMemcpyDefault);
    cudaDeviceSynchronize();
    rate =
        static_cast<double>(bytes) /
        std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(rates);
  return rates[rates.size() / 2];
}

}  // namespace

int main() {
  std::printf("shared: %.1f cycles by offset, %.1f by index\n", time_table<true, false>(1024),
              time_table<true, true>(1024));
  for (const unsigned bytes : {1024, 2048, 2112, 4096, 65536})
    std::printf("constant, %u B: %.1f cycles by offset, %.1f by index\n", bytes,
                time_table<false, false>(bytes), time_table<false, true>(bytes));

  cudaDeviceProp gpu{};
  cudaGetDeviceProperties(&gpu, 0);
  const std::size_t most = std::min(32768 * mib, gpu.totalGlobalMem / 2);
  char* const memory = allocated<char>(most);
  cudaMemset(memory, 0, 8 * mib);
  print_column_costs(memory);
  std::printf("L2 by SM:");
  for (int sm = 0; sm < gpu.multiProcessorCount; ++sm)
    std::printf(" %.0f", time_lines(memory, 8 * mib, sm));
  std::printf("\nL2 by MiB spanned:");
  for (std::size_t bytes = 4 * mib; bytes <= most; bytes *= 2)
    std::printf(" %zu: %.1f,", bytes / mib, time_lines(memory, bytes, 0));

  constexpr std::size_t image_bytes = 16'000'000;
  std::vector<char> pageable(image_bytes, 1);
  void* pinned = nullptr;
  cudaMallocHost(&pinned, image_bytes);
  for (void* const host : {static_cast<void*>(pageable.data()), pinned})
    std::printf("\n%s: %.1f GB/s up, %.1f down", host == pinned ? "pinned" : "pageable",
                copy_rate(memory, host, image_bytes), copy_rate(host, memory, image_bytes));
  const cudaError_t status = cudaGetLastError();
  std::printf("\n%s\n", status == cudaSuccess ? "" : cudaGetErrorString(status));
  return status == cudaSuccess ? 0 : 1;
}
