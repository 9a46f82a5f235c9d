#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "texprobe/experiment.hpp"

/// What the study, the compiler and the device must agree on about a variant of `advise`.
namespace texprobe {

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

/// The first of `formats` with the most bits in a channel, and then with the most channels.
inline Format widest_of(const std::vector<Format>& formats) {
  return std::ranges::max(formats, {}, [](Format format) {
    return std::pair{channel_bytes_of(format), channels_of(format)};
  });
}

/// Whether a variant stores its channels as the baseline does, and leaves no filtering to the
/// hardware. Its samples are then the baseline's, up to rounding.
constexpr bool has_full_precision(const Workload& w) {
  return traits_of(w.format).channel == traits_of(w.baseline_format).channel &&
         w.filter != Filter::linear;
}

/// Textures wrap and mirror only with normalized coordinates.
constexpr bool repeats(Address address) {
  return address == Address::wrap || address == Address::mirror;
}

/// Neither a texture nor a surface.
constexpr bool is_plain_load(Path path) { return is_linear(path) && !is_texture(path); }

/// The image's sides, with its layers, if any, as the third.
constexpr Coord with_layers(const Workload& w) {
  return {w.extent[0], w.extent[1], std::max(w.extent[2], w.layers)};
}

/// The block that every variant is timed with first.
constexpr Coord usual_block(const Coord& grid) {
  return grid[1] > 1 || grid[2] > 1 ? Coord{32, 8, 1} : Coord{256, 1, 1};
}

}  // namespace texprobe
