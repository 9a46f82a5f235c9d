#pragma once

#include <cstdint>

#include "probes/cuda/images.hpp"

/// What the images of whole-GPU kernels hold, so that the host can tell what a kernel must have
/// read.
namespace texprobe::gpu {

/// `numbered` and `renumbered` differ in every texel, so a store that went missing shows.
enum class Content : std::uint8_t { numbered, renumbered, ones };

/// The first word of the texel with `number` in row order. A narrow texel keeps the top bits, and
/// each further word of a wide one is 1 more.
constexpr std::uint32_t first_word(std::uint32_t number, Content content) {
  return (number * 0x9E3779B1U) + (content == Content::numbered ? 0 : 0x80000000U);
}

/// The sum of that texel's words.
constexpr std::uint32_t texel_sum(std::uint32_t number, Content content,
                                  std::uint32_t texel_bytes) {
  const std::uint32_t first = first_word(number, content);
  const std::uint32_t words = texel_bytes / 4;
  return words == 0 ? first >> (32 - (8 * texel_bytes))
                    : (words * first) + (words * (words - 1) / 2);
}

void fill(const ImageView& image, const Coord& extent, Content content);

/// An image of `shape` from `images`, full of `content`.
ImageView filled(Images& images, const ImageShape& shape, Content content);

/// How many texels of a linear, pitched or 2D surface image are not `content`'s. `count` is
/// scratch.
std::uint32_t count_mismatches(const ImageView& image, const Coord& extent, Content content,
                               Buffer& count);

}  // namespace texprobe::gpu
