#pragma once

#include "texels.cuh"

// The `image` that a user's pattern reads. It passes each call on to `advised::Image`, which
// image_code.cpp writes for the variant.
namespace texprobe {

constexpr int image_axes = TEXPROBE_AXES;
constexpr int image_layers = TEXPROBE_LAYERS;
constexpr bool interpolates = TEXPROBE_INTERPOLATES;

template <class Reads = advised::Image>
__device__ Reads reads_from(const VariantArguments& a) {
  Reads reads{};
  if constexpr (requires { reads.object; }) reads.object = a.object;
  if constexpr (requires { reads.texels; })
    reads.texels = static_cast<const advised::Stored*>(a.memory);
  return reads;
}

/// One that `Counts` adds its samples to a tally, and can change their last bits.
template <bool Counts, class Reads = advised::Image>
class Image {
 public:
  static constexpr int width = Reads::width;
  static constexpr int height = Reads::height;
  static constexpr int depth = Reads::depth;
  static constexpr int layers = Reads::layers;
  static constexpr int channels = Reads::channels;

  __device__ explicit Image(const VariantArguments& a, Tally* tally = nullptr)
      : list{a.list}, reads_{reads_from<Reads>(a)}, tally_{tally}, nudges_{Counts && a.nudged} {}

  template <class... T>
  __device__ advised::Sample point(T... coordinates) const {
    if constexpr (fits<T...>()) {
      count(advised::nearest(coordinates)...);
      return finished(reads_.point(coordinates...));
    } else {
      return {};
    }
  }

  template <class... T>
  __device__ advised::Sample linear(T... coordinates) const {
    static_assert(
        interpolates || sizeof...(T) == 0,
        "write the call as image.linear(...), so that texprobe sees that it interpolates");
    if constexpr (fits<T...>() && interpolates) {
      count(__float_as_int(static_cast<float>(coordinates))...);
      return finished(reads_.linear(nudged(coordinates)...));
    } else {
      return {};
    }
  }

  /// The coordinates of a gather or a trace.
  const unsigned* list;

 private:
  template <class... T>
  __device__ static constexpr bool fits() {
    constexpr bool enough = sizeof...(T) == image_axes + (layers > 0);
    static_assert(enough,
                  "give one coordinate for each axis of --size, and then a layer if there are "
                  "--layers");
    return enough;
  }

  __device__ void count(auto... place) const {
    if constexpr (Counts) {
      unsigned digest = 0;
      ((digest = (digest * 0x1000193U) + place), ...);
      ++tally_->samples;
      tally_->places += scrambled(digest);
    }
  }

  /// `value`, or if the image nudges, one of the floats next to it.
  __device__ auto nudged(auto value) const {
    if constexpr (Counts) {
      const auto real = static_cast<float>(value);
      if (!nudges_) return real;
      return real * (scrambled(__float_as_uint(real)) >> 31 != 0 ? 1 + 0x1p-23F : 1 - 0x1p-23F);
    } else {
      return value;
    }
  }

  __device__ advised::Sample finished(advised::Sample sample) const {
    if constexpr (!Counts) return sample;
    auto value = same_bits<Channels>(sample);
#pragma unroll
    for (float& channel : value.of) channel = nudged(channel);
    return same_bits<advised::Sample>(value);
  }

  Reads reads_;
  Tally* tally_;
  bool nudges_;
};

/// Calls `read` with as many coordinates as the image takes. `z` may be the layer.
__device__ Channels read_at(auto x, auto y, auto z, auto read) {
  if constexpr (image_axes == 3 || (image_axes == 2 && image_layers > 0))
    return same_bits<Channels>(read(x, y, z));
  else if constexpr (image_axes == 2)
    return same_bits<Channels>(read(x, y));
  else if constexpr (image_layers > 0)
    return same_bits<Channels>(read(x, z));
  else
    return same_bits<Channels>(read(x));
}

}  // namespace texprobe
