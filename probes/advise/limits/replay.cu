#include "probes/advise/limits/replay.cuh"

namespace texprobe::advise::limits {
namespace {

/// Fetches under way in each lane, which with 32 warps hide a hit's latency several times over.
constexpr int chains = 4;

/// A window of this many makes its own start and end under 2% of the cheapest fetch's time.
constexpr int timed_rounds = 48;

template <class T>
__device__ unsigned bits_of(const T& texel) {
  std::array<unsigned, sizeof(T) / sizeof(unsigned)> words{};
  memcpy(words.data(), &texel, sizeof texel);
  unsigned all = 0;
  for (const unsigned word : words) all ^= word;
  return all;
}

/// Each fetch's x depends on the one before it in its chain, though it never changes.
template <class Read>
__device__ float cycles_for(const KeptWarp& warp, unsigned zero, Read read) {
  const unsigned lane = threadIdx.x % warp_lanes;
  const float y = warp.at[lane][1];
  const float z = warp.at[lane][2];
  std::array<unsigned, chains> x{};
  for (unsigned i = 0; i < chains; ++i) x[i] = __float_as_uint(warp.at[lane][0]) + (i * zero);
  long long start = 0;
  for (const int rounds : {1, timed_rounds}) {
    start = clock64();
    for (int round = 0; round < rounds && (warp.lanes >> lane & 1U) != 0; ++round)
      for (unsigned& own : x) own |= zero & bits_of(read(__uint_as_float(own), y, z));
    if (__syncthreads_or(static_cast<int>((x[0] & x[1] & x[2] & x[3] & zero) != 0)) != 0) return 0;
  }
  return static_cast<float>(clock64() - start) /
         static_cast<float>(timed_rounds * chains * blockDim.x) * warp_lanes;
}

template <class T>
__device__ float cycles_as(const ReplayedFetch& f, cudaTextureObject_t t, unsigned zero) {
  const auto time = [&](auto plain, auto lod0) {
    return f.lod0 ? cycles_for(f.warp, zero, lod0) : cycles_for(f.warp, zero, plain);
  };
  switch (f.fetch) {
    case Fetch::tex1Dfetch:
      return cycles_for(f.warp, zero,
                        [&](float x, float, float) { return tex1Dfetch<T>(t, __float_as_int(x)); });
    case Fetch::tex1D:
      return time([&](float x, float, float) { return tex1D<T>(t, x); },
                  [&](float x, float, float) { return tex1DLod<T>(t, x, 0); });
    case Fetch::tex2D:
      return time([&](float x, float y, float) { return tex2D<T>(t, x, y); },
                  [&](float x, float y, float) { return tex2DLod<T>(t, x, y, 0); });
    case Fetch::tex3D:
      return time([&](float x, float y, float z) { return tex3D<T>(t, x, y, z); },
                  [&](float x, float y, float z) { return tex3DLod<T>(t, x, y, z, 0); });
    case Fetch::tex1DLayered:
      return time(
          [&](float x, float, float z) { return tex1DLayered<T>(t, x, __float_as_int(z)); },
          [&](float x, float, float z) { return tex1DLayeredLod<T>(t, x, __float_as_int(z), 0); });
    default:
      return time(
          [&](float x, float y, float z) { return tex2DLayered<T>(t, x, y, __float_as_int(z)); },
          [&](float x, float y, float z) {
            return tex2DLayeredLod<T>(t, x, y, __float_as_int(z), 0);
          });
  }
}

/// All of `fetches` read `texture`, which as a parameter is the same in every lane. The hardware
/// returns the same bits whatever type they are read as.
__global__ void __launch_bounds__(max_block_threads, 1)
    replay_kernel(const ReplayedFetch* fetches, unsigned count, cudaTextureObject_t texture,
                  unsigned zero, float* cycles) {
  for (unsigned i = blockIdx.x; i < count; i += gridDim.x) {
    const ReplayedFetch& f = fetches[i];
    float found = 0;
    if (f.channels == 1) found = cycles_as<float>(f, texture, zero);
    if (f.channels == 2) found = cycles_as<float2>(f, texture, zero);
    if (f.channels == 4) found = cycles_as<float4>(f, texture, zero);
    if (threadIdx.x == 0) cycles[i] = found;
  }
}

}  // namespace

std::vector<float> cycles_of(gpu::LaunchTimer& timer, const std::vector<ReplayedFetch>& fetches) {
  const gpu::Launch plan =
      gpu::ready(gpu::on_each_sm(reinterpret_cast<const void*>(replay_kernel), timer.gpu));
  auto* const listed = timer.inputs.hold<ReplayedFetch>(fetches.size());
  auto* const cycles = timer.results.hold<float>(fetches.size());
  gpu::copy(listed, fetches.data(), fetches.size());
  // Another process's turn only adds time.
  std::vector<float> least(fetches.size(), INFINITY);
  for (int attempt = 0; attempt < 2; ++attempt) {
    gpu::launch(plan, listed, static_cast<unsigned>(fetches.size()), fetches.front().texture, 0U,
                cycles);
    std::ranges::transform(least, gpu::download(cycles, fetches.size()), least.begin(),
                           [](float a, float b) { return std::min(a, b); });
  }
  return least;
}

}  // namespace texprobe::advise::limits
