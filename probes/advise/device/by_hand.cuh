#pragma once

// What the texture unit does, for the variants of a real kernel that do it themselves. `--emit`
// copies this into the user's code.
namespace texprobe {

template <class T>
__device__ auto first_channel(T texel, int) -> decltype(texel.x);
template <class T>
__device__ T first_channel(T texel, long);

// As many of four channels as the type `T` has.
template <class T, class Four>
__device__ __forceinline__ T as(Four four) {
  using Channel = decltype(first_channel(T{}, 0));
  const Channel channels[4] = {Channel(four.x), Channel(four.y), Channel(four.z), Channel(four.w)};
  T texel;
  memcpy(&texel, channels, sizeof texel);
  return texel;
}

// A whole number below 2^22 that is added to this float stands in its low bits. That converts
// between the two, and rounds, several times as fast as the instructions that are meant for it.
constexpr float whole_floats = 12582912.F;
constexpr int whole_bits = 0x4B400000;

__device__ __forceinline__ float to_float(int small) {
  return __int_as_float(whole_bits + small) - whole_floats;
}

__device__ __forceinline__ float from_half(unsigned short half) {
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(half));
  return value;
}

// `value` over `Most`, rounded as the texture unit rounds it.
template <int Most>
__device__ __forceinline__ float over(float value) {
  constexpr float most_of_it = 1.F / Most;
  constexpr auto rest = static_cast<float>((1.0 / Most) - most_of_it);
  return __fmaf_rn(value, most_of_it, __fmul_rn(value, rest));
}

// The texel that holds the coordinate `u`, or the nearest one from `Least` to `Most`.
template <int Least, int Most, class U>
__device__ __forceinline__ int texel_at(U u) {
  if constexpr (U(0.5) == 0) {
    return +u > decltype(+u)(Most) ? Most : max(static_cast<int>(u), Least);
  } else {
    const float within = fminf(fmaxf(static_cast<float>(u), Least), Most);
    if constexpr (Most >= 1 << 22) return min(__float2int_rd(within), Most);
    return __float_as_int(__fadd_rd(within, whole_floats)) - whole_bits;
  }
}

// The same without a limit.
template <class U>
__device__ __forceinline__ int any_texel_at(U u) {
  if constexpr (U(0.5) == 0 && U(-1) < 0) return static_cast<int>(u);
  return texel_at<-1, 1 << 21>(u);
}

// A normalized coordinate, brought into the image.
__device__ __forceinline__ float wrapped(float u) { return __fsub_rn(u, floorf(u)); }
__device__ __forceinline__ float mirrored(float u) {
  return fabsf(__fmaf_rn(rintf(__fmul_rn(u, 0.5F)), -2.F, u));
}

// The two texels around a place on one axis, and the weight of the second.
struct Pair {
  int first;
  int second;
  float share;
};

// Those from `Least` to `Most` around `centred`, in which texel centres are whole numbers.
template <int Least, int Most>
__device__ __forceinline__ Pair pair_at(float centred) {
  if constexpr (Least == Most) return {Least, Least, 0};
  const float within = fminf(fmaxf(centred, Least), Most);
  const float first = fminf(__fadd_rd(within, whole_floats), whole_floats + (Most - 1));
  const int index = __float_as_int(first) - whole_bits;
  return {index, index + 1, within - (first - whole_floats)};
}

// The same in an image of `Size` texels that repeats.
template <int Size>
__device__ __forceinline__ Pair wrapped_pair_at(float centred) {
  const Pair pair = pair_at<-1, Size>(centred);
  return {pair.first < 0 ? Size - 1 : pair.first, pair.second == Size ? 0 : pair.second,
          pair.share};
}

__device__ __forceinline__ float4 between(float4 a, float4 b, float share) {
  return make_float4(__fmaf_rn(share, b.x - a.x, a.x), __fmaf_rn(share, b.y - a.y, a.y),
                     __fmaf_rn(share, b.z - a.z, a.z), __fmaf_rn(share, b.w - a.w, a.w));
}

}  // namespace texprobe
