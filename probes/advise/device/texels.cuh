#pragma once

// How the texels of each format are made, stored and read from linear memory. The macros that
// start with TEXPROBE_ describe the variant; see compiler.cpp.
namespace texprobe {

enum class Kind { f32, f16, unorm8, unorm16 };
constexpr Kind kind = Kind::TEXPROBE_KIND;
constexpr int channels = TEXPROBE_CHANNELS;
constexpr int channel_bytes = kind == Kind::f32 ? 4 : kind == Kind::unorm8 ? 1 : 2;

/// The third is the depth, or the number of layers.
constexpr int3 sides{TEXPROBE_SIDES};

/// What a stored channel of 1 stands for. Applying it after interpolating saves multiplications.
constexpr float unit_of(Kind of) {
  return of == Kind::unorm8 ? 1.F / 255 : of == Kind::unorm16 ? 1.F / 65535 : 1;
}
constexpr float unit = unit_of(kind);

struct Channels {
  float of[channels];
};

template <int Count>
struct Floats;
template <>
struct Floats<1> {
  using Type = float;
};
template <>
struct Floats<2> {
  using Type = float2;
};
template <>
struct Floats<4> {
  using Type = float4;
};
using Sample = Floats<channels>::Type;

template <int Bytes>
struct Bits;
template <>
struct Bits<1> {
  using Type = unsigned char;
};
template <>
struct Bits<2> {
  using Type = unsigned short;
};
template <>
struct Bits<4> {
  using Type = unsigned;
};
template <>
struct Bits<8> {
  using Type = uint2;
};
template <>
struct Bits<16> {
  using Type = uint4;
};
using Stored = Bits<channels * channel_bytes>::Type;

template <class To, class From>
__device__ To same_bits(const From& from) {
  To to{};
  memcpy(&to, &from, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  return to;
}

__device__ inline unsigned scrambled(unsigned number) {
  unsigned bits = (number + 1) * 0x9E3779B1U;
  bits = (bits ^ (bits >> 15)) * 0x9E3779B1U;
  return (bits ^ (bits >> 13)) * 0x85EBCA6BU;
}

/// From 0 to 1.
__device__ inline float noise(unsigned number) { return (scrambled(number) >> 8) * 0x1p-24F; }

/// From 0 to 1: a wave of 100 to 160 texels along each axis, in another phase for each channel.
__device__ inline float waves(unsigned number, int channel) {
  const unsigned row = number / sides.x;
  const float sum = sinpif(((number % sides.x) / 63.5F) + (0.3F * channel)) +
                    sinpif(((row % sides.y) / 51.5F) + (0.7F * channel)) +
                    sinpif(((row / sides.y) / 78.5F) + (1.1F * channel));
  return 0.5F + (sum / 6);
}

__device__ inline unsigned short to_half(float value) {
  unsigned short half;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half) : "f"(value));
  return half;
}

__device__ inline float from_half(unsigned short half) {
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(half));
  return value;
}

/// The image as the baseline's format holds it, by a texel's number in row order.
__device__ inline Channels true_texel(unsigned number, bool smooth = false) {
  constexpr Kind held = Kind::TEXPROBE_BASELINE_KIND;
  Channels texel;
  for (int c = 0; c < channels; ++c) {
    const float value = smooth ? waves(number, c) : noise((number * channels) + c);
    texel.of[c] = held == Kind::f32   ? value
                  : held == Kind::f16 ? from_half(to_half(value))
                                      : rintf(value / unit_of(held)) * unit_of(held);
  }
  return texel;
}

__device__ inline Stored encoded(const Channels& texel) {
  Bits<channel_bytes>::Type parts[channels];
  for (int c = 0; c < channels; ++c) {
    parts[c] = kind == Kind::f32   ? __float_as_uint(texel.of[c])
               : kind == Kind::f16 ? to_half(texel.of[c])
                                   : __float2uint_rn(texel.of[c] / unit);
  }
  return same_bits<Stored>(parts);
}

/// In multiples of `unit`.
__device__ inline Channels decoded(Stored stored) {
  struct Words {
    unsigned of[4];
  };
  const auto words = same_bits<Words>(stored);
  Channels texel;
#pragma unroll
  for (int c = 0; c < channels; ++c) {
    const unsigned word = words.of[c * channel_bytes / 4];
    if constexpr (kind == Kind::f32) {
      texel.of[c] = __uint_as_float(word);
    } else if constexpr (kind == Kind::f16) {
      texel.of[c] = from_half(static_cast<unsigned short>(word >> (c % 2 * 16)));
    } else {
      // Put into the low bits of 2^23, a number needs no conversion, which is four times as slow.
      const unsigned bytes = kind == Kind::unorm8 ? 0x7440 + c : 0x7410 + (c % 2 * 0x22);
      texel.of[c] = __uint_as_float(__byte_perm(word, 0x4B000000, bytes)) - 0x1p23F;
    }
  }
  return texel;
}

}  // namespace texprobe
