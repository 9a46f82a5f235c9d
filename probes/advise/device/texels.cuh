#pragma once

#include "arguments.hpp"

// How the texels of each format are made and stored. The macros that start with TEXPROBE_ describe
// the variant; see compiler.cpp.
namespace texprobe {

enum class Kind { f32, f16, unorm8, unorm16 };
constexpr Kind kind = Kind::TEXPROBE_KIND;
constexpr Kind baseline_kind = Kind::TEXPROBE_BASELINE_KIND;
constexpr int channels = TEXPROBE_CHANNELS;

/// The third is the depth, or the number of layers.
constexpr int3 sides{TEXPROBE_SIDES};

struct Channels {
  float of[channels];
};

template <class To, class From>
__device__ To same_bits(const From& from) {
  To to{};
  memcpy(&to, &from, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  return to;
}

/// How one channel is stored.
template <Kind>
struct Coding;

template <>
struct Coding<Kind::f32> {
  using Type = float;
  __device__ static Type encoded(float value) { return value; }
  __device__ static float decoded(Type stored) { return stored; }
};

template <>
struct Coding<Kind::f16> {
  using Type = unsigned short;
  __device__ static Type encoded(float value) {
    Type stored;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(stored) : "f"(value));
    return stored;
  }
  __device__ static float decoded(Type stored) {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(stored));
    return value;
  }
};

template <class Integer>
struct NormalizedCoding {
  using Type = Integer;
  static constexpr float one = static_cast<Integer>(~0U);
  __device__ static Type encoded(float value) { return __float2uint_rn(__saturatef(value) * one); }
  __device__ static float decoded(Type stored) { return stored * (1 / one); }
};

template <>
struct Coding<Kind::unorm8> : NormalizedCoding<unsigned char> {};
template <>
struct Coding<Kind::unorm16> : NormalizedCoding<unsigned short> {};

__device__ inline unsigned scrambled(unsigned number) {
  unsigned bits = (number + 1) * 0x9E3779B1U;
  bits = (bits ^ (bits >> 15)) * 0x9E3779B1U;
  return (bits ^ (bits >> 13)) * 0x85EBCA6BU;
}

/// From 0 to 1. It does not repeat after 2^32 numbers, so an index that overflows is noticed.
__device__ inline float noise(size_t number) {
  const auto folded = static_cast<unsigned>(number + ((number >> 32) * 0x10001U));
  return (scrambled(folded) >> 8) * 0x1p-24F;
}

/// From 0 to 1: a wave of 100 to 160 texels along each axis, in another phase for each channel.
__device__ inline float waves(int3 at, int channel) {
  const float sum = sinpif((at.x / 63.5F) + (0.3F * channel)) +
                    sinpif((at.y / 51.5F) + (0.7F * channel)) +
                    sinpif((at.z / 78.5F) + (1.1F * channel));
  return 0.5F + (sum / 6);
}

/// One channel of the image that `a` asks for, as the baseline's format holds it.
__device__ inline float true_value(const VariantArguments& a, int3 at, int channel) {
  using Held = Coding<baseline_kind>;
  const size_t row = (static_cast<size_t>(at.z) * sides.y) + at.y;
  const size_t number = (((row * sides.x) + at.x) * channels) + channel;
  if (a.noisy) return Held::decoded(Held::encoded(noise(number)));
  return Held::decoded(a.data == nullptr ? Held::encoded(waves(at, channel))
                                         : static_cast<const Held::Type*>(a.data)[number]);
}

}  // namespace texprobe
