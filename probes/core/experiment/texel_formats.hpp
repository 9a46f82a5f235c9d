#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "analysis/quantities.hpp"

/// How an image stores its texels, and how a texture samples them.
namespace texprobe {

/// `linear` is the hardware's interpolation, and `manual` the kernel's own, from point reads.
/// `gather` returns one channel of the four texels that `linear` would mix.
enum class Filter : std::uint8_t { point, linear, manual, gather };
constexpr auto names_of(Filter /*tag*/) {
  return named("filter", "point", "linear", "manual", "gather");
}

/// How a kernel names the mipmap level: not at all, as `tex2D` does, or as `tex2DLod(..., 0)`.
enum class Call : std::uint8_t { plain, lod0 };
constexpr auto names_of(Call /*tag*/) { return named("call", "plain", "lod0"); }

/// What lies outside an image: its nearest texel, zero, a copy of it, or its mirror image.
enum class Address : std::uint8_t { clamp, border, wrap, mirror };
constexpr auto names_of(Address /*tag*/) {
  return named("address mode", "clamp", "border", "wrap", "mirror");
}

/// How a texel is stored: as floats, as halves, as whole numbers that stand for 0 to 1, or
/// compressed in blocks of 4 by 4.
enum class Format : std::uint8_t {
  f32,
  f32x2,
  f32x4,
  f16,
  f16x2,
  f16x4,
  unorm8,
  unorm8x2,
  unorm8x4,
  unorm16,
  unorm16x2,
  unorm16x4,
  bc1,
  bc3,
  bc4,
  bc5,
  bc7
};
constexpr auto names_of(Format /*tag*/) {
  return named("format", "f32", "f32x2", "f32x4", "f16", "f16x2", "f16x4", "unorm8", "unorm8x2",
               "unorm8x4", "unorm16", "unorm16x2", "unorm16x4", "bc1", "bc3", "bc4", "bc5", "bc7");
}

namespace key {
inline constexpr Key<Filter> filter{"filter"};
inline constexpr Key<Call> call{"call"};
inline constexpr Key<Format> format{"format"};
}  // namespace key

enum class Channel : std::uint8_t { f32, f16, unorm8, unorm16 };

struct FormatTraits {
  Channel channel;
  std::uint32_t channels;
  /// The bytes of 4 by 4 texels, if they are compressed.
  std::uint32_t block_bytes = 0;
};

constexpr FormatTraits traits_of(Format format) {
  using enum Channel;
  switch (format) {
    case Format::f32: return {f32, 1};
    case Format::f32x2: return {f32, 2};
    case Format::f32x4: return {f32, 4};
    case Format::f16: return {f16, 1};
    case Format::f16x2: return {f16, 2};
    case Format::f16x4: return {f16, 4};
    case Format::unorm8: return {unorm8, 1};
    case Format::unorm8x2: return {unorm8, 2};
    case Format::unorm8x4: return {unorm8, 4};
    case Format::unorm16: return {unorm16, 1};
    case Format::unorm16x2: return {unorm16, 2};
    case Format::unorm16x4: return {unorm16, 4};
    case Format::bc1: return {unorm8, 4, 8};
    case Format::bc4: return {unorm8, 1, 8};
    case Format::bc5: return {unorm8, 2, 16};
    case Format::bc3:
    case Format::bc7: return {unorm8, 4, 16};
  }
  return {};
}

constexpr std::uint32_t channels_of(Format format) { return traits_of(format).channels; }

constexpr std::uint32_t channel_bytes_of(Format format) {
  const Channel channel = traits_of(format).channel;
  if (channel == Channel::f32) return 4;
  return channel == Channel::unorm8 ? 1 : 2;
}

constexpr bool is_compressed(Format format) { return traits_of(format).block_bytes > 0; }

inline std::vector<Format> uncompressed_formats() {
  std::vector<Format> formats = all_of<Format>();
  std::erase_if(formats, is_compressed);
  return formats;
}

/// Of a texel, or of a compressed block.
constexpr std::uint32_t bytes_of(Format format) {
  if (is_compressed(format)) return traits_of(format).block_bytes;
  return channels_of(format) * channel_bytes_of(format);
}

constexpr bool is_normalized(Format format) {
  const Channel channel = traits_of(format).channel;
  return channel == Channel::unorm8 || channel == Channel::unorm16;
}

/// Textures wrap and mirror only with normalized coordinates.
constexpr bool repeats(Address address) {
  return address == Address::wrap || address == Address::mirror;
}

}  // namespace texprobe
