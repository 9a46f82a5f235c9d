#pragma once

#include "pattern_threads.hpp"

// Lets one of texprobe's own patterns read an `image`, as a user's source would.
namespace texprobe {

template <class Image>
struct ImageReader {
  const Image& image;

  /// The sum of a sample's channels, so that all are needed.
  __device__ static float read(auto x, auto y, auto z, auto sample_at) {
    // To time a list of coordinates alone, they are added up, so that they must be read.
    if constexpr (TEXPROBE_ONLY_COORDINATES) return x + y + z;
    const Channels sample = read_at(x, y, z, sample_at);
    float sum = sample.of[0];
    for (int c = 1; c < channels; ++c) sum += sample.of[c];
    return sum;
  }
  __device__ float at(int x, int y, int z) const {
    return read(x, y, z, [&](auto... place) { return image.point(place...); });
  }
  __device__ float clamped(int x, int y, int z) const { return at(x, y, z); }
  __device__ float between(float x, float y, float z) const {
    return read(x, y, z, [&](auto... place) { return image.linear(place...); });
  }
};

template <class Pattern, class Image>
__device__ float mean_of(const Pattern& pattern, uint3 thread, const Image& image) {
  const ImageReader<Image> reader{image};
  return pattern(static_cast<int>(thread.x), static_cast<int>(thread.y), static_cast<int>(thread.z),
                 reader) *
         (1.F / pattern.samples);
}

}  // namespace texprobe
