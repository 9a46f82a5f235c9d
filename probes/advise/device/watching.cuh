#pragma once

#include "inquiry.hpp"
#include "warp_number.cuh"

// Takes the place of CUDA's texture functions, and notes where some warps read. A handle has its
// image's mark in the top byte, and where `Line` is 0, the source's line in the two below.
__device__ texprobe::FetchLog texprobe_log;

namespace texprobe {

__device__ __noinline__ void log_fetch(unsigned key, unsigned channels, float x, float y, float z) {
  const unsigned lanes = __activemask();
  const unsigned lane = thread_in_block() % 32;
  const int leader = __ffs(lanes) - 1;
  unsigned site = 0;
  unsigned slot = kept_warps;
  if (lane == leader) {
    for (; site < most_fetch_sites; ++site) {
      unsigned& held = texprobe_log.sites[site].key;
      if (held == key || (held == 0 && atomicCAS(&held, 0, key) == 0) ||
          *static_cast<volatile unsigned*>(&held) == key)
        break;
    }
    if (site < most_fetch_sites) {
      FetchSite& own = texprobe_log.sites[site];
      own.channels = channels;
      const unsigned number = atomicAdd(&own.count, 1);
      if (own.keep_every > 0 && number % own.keep_every == own.keep_every / 2)
        slot = number / own.keep_every;
    }
  }
  site = __shfl_sync(lanes, site, leader);
  slot = __shfl_sync(lanes, slot, leader);
  if (slot >= kept_warps) return;
  KeptWarp& kept = texprobe_log.warps[site][slot];
  kept.lanes = lanes;
  kept.at[lane][0] = x;
  kept.at[lane][1] = y;
  kept.at[lane][2] = z;
}

template <class T>
__device__ auto channels_in(T texel, int) -> decltype(sizeof(texel.x)) {
  return sizeof(texel) / sizeof(texel.x);
}
template <class T>
__device__ size_t channels_in(T, long) {
  return 1;
}

template <int Line>
struct AtLine {
  template <class T>
  static __device__ __forceinline__ unsigned long long noted(unsigned long long handle, float x,
                                                             float y = 0, float z = 0) {
    const unsigned every = texprobe_log.watch_every;
    const unsigned group = warp_number() / every;
    if (warp_number() - (group * every) == static_cast<unsigned>(spread_evenly(group) * every))
      log_fetch((Line | (handle >> 40 & 0xFFFF)) << 8 | handle >> 56, channels_in(T{}, 0), x, y, z);
    return handle << 24 >> 24;
  }

#define TEXPROBE_WATCH(name, parameters, arguments, ...)                                      \
  template <class T>                                                                          \
  static __device__ __forceinline__ T name(unsigned long long handle, parameters) {           \
    return ::name<T>(noted<T>(handle, __VA_ARGS__), arguments);                               \
  }                                                                                           \
  template <class T>                                                                          \
  static __device__ __forceinline__ void name(T* to, unsigned long long handle, parameters) { \
    *to = name<T>(handle, arguments);                                                         \
  }
#define TEXPROBE_ALL(...) __VA_ARGS__
  TEXPROBE_WATCH(tex1Dfetch, int x, x, __int_as_float(x))
  TEXPROBE_WATCH(tex1D, float x, x, x)
  TEXPROBE_WATCH(tex2D, TEXPROBE_ALL(float x, float y), TEXPROBE_ALL(x, y), x, y)
  TEXPROBE_WATCH(tex3D, TEXPROBE_ALL(float x, float y, float z), TEXPROBE_ALL(x, y, z), x, y, z)
  TEXPROBE_WATCH(tex1DLayered, TEXPROBE_ALL(float x, int z), TEXPROBE_ALL(x, z), x, 0,
                 __int_as_float(z))
  TEXPROBE_WATCH(tex2DLayered, TEXPROBE_ALL(float x, float y, int z), TEXPROBE_ALL(x, y, z), x, y,
                 __int_as_float(z))
};

}  // namespace texprobe
