#pragma once

#include "arguments.hpp"
#include "texels.cuh"

// The `image` that a user's pattern reads.
namespace texprobe {

/// `flat` is a 2D texture, and `stacked` one whose layers lie below each other. The first two serve
/// the checks: `exact` works each texel of the noise out, and `plain` is `global` with a count.
enum class Reader { exact, plain, global, ldg, tex1d, flat, stacked, layered, array3d, surface };
enum class Address { clamp, border, wrap, mirror };
enum class Filter { point, linear, manual };

constexpr Address address = Address::TEXPROBE_ADDRESS;
constexpr int image_axes = TEXPROBE_AXES;
constexpr int image_layers = TEXPROBE_LAYERS;

/// Textures repeat only with normalized coordinates.
constexpr bool normalized = address == Address::wrap || address == Address::mirror;

/// The texel that `i` stands for along a side of `N`. For a border it may be outside.
template <int N>
__device__ int addressed(int i) {
  if constexpr (address == Address::clamp) return min(max(i, 0), N - 1);
  if constexpr (address == Address::border) return i;
  constexpr int period = address == Address::wrap ? N : 2 * N;
  int within = i & (period - 1);
  if constexpr ((period & (period - 1)) != 0) {
    within = i % period;
    if (within < 0) within += period;
  }
  return within < N ? within : period - 1 - within;
}

__device__ inline Channels mixed(Channels a, const Channels& b, float share) {
#pragma unroll
  for (int c = 0; c < channels; ++c) a.of[c] = fmaf(share, b.of[c] - a.of[c], a.of[c]);
  return a;
}

template <Reader By, Filter With>
class Image {
 public:
  static constexpr int width = sides.x;
  static constexpr int height = sides.y;
  static constexpr int depth = image_layers == 0 ? sides.z : 1;
  static constexpr int layers = image_layers;
  static constexpr int channels = texprobe::channels;

  /// A plain image counts its samples in `tally`.
  __device__ explicit Image(const VariantArguments& a, Tally* tally = nullptr)
      : memory_{static_cast<const Stored*>(a.memory)},
        object_{a.object},
        tally_{tally},
        nudges_{By == Reader::plain && a.nudged},
        list{a.list} {}

  /// The nearest texel.
  template <class... T>
  __device__ Sample point(T... coordinates) const {
    const int3 at = place<int3>(nearest(coordinates)...);
    count(at);
    return finished(texel(at.x, at.y, at.z));
  }

  /// Interpolates along each axis, but not between layers.
  template <class... T>
  __device__ Sample linear(T... coordinates) const {
    static_assert(
        With != Filter::point || sizeof...(T) == 0,
        "write the call as image.linear(...), so that texprobe sees that it interpolates");
    const float3 at = place<float3>(nudged(static_cast<float>(coordinates))...);
    count(same_bits<int3>(at));
    const int all[]{nearest(coordinates)...};
    const int layer = layers == 0 ? 0 : within_layers(all[sizeof...(T) - 1]);
    if constexpr (With == Filter::linear)
      return finished(fetch(at.x, at.y, at.z, layer));
    else
      return finished(by_hand(at, layer));
  }

 private:
  /// Whether the texels come as they are stored, which leaves decoding them to the kernel.
  static constexpr bool raw =
      By == Reader::plain || By == Reader::global || By == Reader::ldg || By == Reader::surface;
  /// Whether only texels inside the image can be read, which leaves the addressing to the kernel.
  static constexpr bool bounded = raw || By == Reader::tex1d || By == Reader::exact;

  __device__ void count(int3 at) const {
    if constexpr (By == Reader::plain) {
      ++tally_->samples;
      tally_->places += scrambled(at.x + (0x10001U * at.y) + (0x1000193U * at.z));
    }
  }

  /// `value`, or if the image nudges, one of the floats next to it.
  __device__ float nudged(float value) const {
    if (By != Reader::plain || !nudges_) return value;
    return value * (scrambled(__float_as_uint(value)) >> 31 != 0 ? 1 + 0x1p-23F : 1 - 0x1p-23F);
  }

  template <class T>
  __device__ static int nearest(T coordinate) {
    if constexpr (static_cast<T>(0.5) == 0)
      return static_cast<int>(coordinate);
    else
      return __float2int_rd(static_cast<float>(coordinate) + 0.5F);
  }

  __device__ static int within_layers(int layer) {
    return By == Reader::layered ? layer : min(static_cast<unsigned>(layer), layers - 1U);
  }

  /// As x, y, and z or the layer.
  template <class Place, class... T>
  __device__ static Place place(T... coordinates) {
    static_assert(sizeof...(T) == image_axes + (layers > 0),
                  "give one coordinate for each axis of --size, and then a layer if there are "
                  "--layers");
    const decltype(Place::x) all[4]{coordinates...};
    return {all[0], image_axes > 1 ? all[1] : 0, all[layers > 0 ? image_axes : 2]};
  }

  __device__ Sample finished(Channels value) const {
#pragma unroll
    for (float& channel : value.of) channel = nudged(raw ? channel * unit : channel);
    return same_bits<Sample>(value);
  }

  /// From a texture of two or three axes, with texel centres at whole numbers.
  __device__ Channels fetch(float x, float y, float z, int layer) const {
    const auto scaled = [](float at, int side) {
      return normalized ? fmaf(at, 1.F / side, 0.5F / side) : at + 0.5F;
    };
    const float u = scaled(x, width);
    const float v = scaled(y, height);
    Sample sample;
    if constexpr (By == Reader::flat) {
      sample = tex2D<Sample>(object_, u, v);
    } else if constexpr (By == Reader::layered) {
      sample = tex2DLayered<Sample>(object_, u, v, layer);
    } else if constexpr (By == Reader::stacked) {
      // A row of zeros below each layer is the border of both its neighbours.
      constexpr float beyond = address == Address::border ? 1 : 0;
      const float row = fminf(fmaxf(y, -beyond), height - 1 + beyond);
      sample = tex2D<Sample>(object_, u, row + ((layer * (height + 1)) + 0.5F));
    } else {
      sample = tex3D<Sample>(object_, u, v, scaled(layers == 0 ? z : layer, sides.z));
    }
    return same_bits<Channels>(sample);
  }

  /// The texel that lies `step` from `at`, both inside the image.
  __device__ Channels inner_texel(int3 at, int3 step = {}) const {
    const int first = (((at.z * height) + at.y) * width) + at.x;
    const int ahead = (((step.z * height) + step.y) * width) + step.x;
    if constexpr (By == Reader::exact) {
      return true_texel(first + ahead);
    } else if constexpr (By == Reader::ldg) {
      return decoded(__ldg(memory_ + first + ahead));
    } else if constexpr (By == Reader::tex1d) {
      return same_bits<Channels>(tex1Dfetch<Sample>(object_, first + ahead));
    } else if constexpr (By == Reader::surface) {
      return decoded(surf2Dread<Stored>(object_, (at.x + step.x) * sizeof(Stored), at.y + step.y));
    } else {
      return decoded((memory_ + first)[ahead]);
    }
  }

  /// Any texel, inside the image or not.
  __device__ Channels texel(int x, int y, int z) const {
    if constexpr (bounded) {
      x = addressed<width>(x);
      y = image_axes > 1 ? addressed<height>(y) : 0;
      z = layers > 0 ? within_layers(z) : image_axes > 2 ? addressed<depth>(z) : 0;
      const bool outside = static_cast<unsigned>(x) >= width ||
                           static_cast<unsigned>(y) >= height ||
                           static_cast<unsigned>(z) >= sides.z;
      if (address == Address::border && outside) return {};
      return inner_texel({x, y, z});
    } else if constexpr (By == Reader::layered && layers == 0) {
      // The slices of a volume are its layers, which no address mode applies to.
      z = addressed<depth>(z);
      if (address == Address::border && static_cast<unsigned>(z) >= depth) return {};
      return fetch(x, y, 0, z);
    } else {
      return fetch(x, y, z, layers == 0 ? 0 : within_layers(z));
    }
  }

  /// Mixes what `corner(dx, dy, dz)` gives.
  template <class Corner>
  __device__ static Channels blend(float3 share, Corner corner) {
    const auto row = [&](int dy, int dz) {
      return mixed(corner(0, dy, dz), corner(1, dy, dz), share.x);
    };
    const auto slice = [&](int dz) {
      if constexpr (image_axes == 1) return row(0, dz);
      return mixed(row(0, dz), row(1, dz), share.y);
    };
    if constexpr (image_axes < 3) return slice(0);
    return mixed(slice(0), slice(1), share.z);
  }

  /// The first texel of the cell around `at`. Clamped once, a cell lies inside the image.
  template <int N>
  __device__ static int cell(float at, float& share) {
    constexpr bool clamps = bounded && address == Address::clamp && N > 1;
    if constexpr (clamps) at = fminf(fmaxf(at, 0), N - 1);
    const float first = clamps ? fminf(floorf(at), N - 2) : floorf(at);
    share = at - first;
    return static_cast<int>(first);
  }

  __device__ Channels by_hand(float3 at, int layer) const {
    float3 share{};
    const int x = cell<width>(at.x, share.x);
    const int y = image_axes > 1 ? cell<height>(at.y, share.y) : 0;
    const int z = image_axes > 2 ? cell<depth>(at.z, share.z) : layer;
    if constexpr (bounded) {
      const auto within = [](int first, unsigned side) {
        return side > 1 && (address == Address::clamp || static_cast<unsigned>(first) < side - 1);
      };
      // Most cells lie inside the image, where one address reaches all their corners.
      if (within(x, width) && (image_axes < 2 || within(y, height)) &&
          (image_axes < 3 || within(z, depth))) {
        return blend(share,
                     [&](int dx, int dy, int dz) { return inner_texel({x, y, z}, {dx, dy, dz}); });
      }
    }
    return blend(share, [&](int dx, int dy, int dz) { return texel(x + dx, y + dy, z + dz); });
  }

  const Stored* memory_;
  unsigned long long object_;
  Tally* tally_;
  bool nudges_;

 public:
  /// The coordinates of a gather or a trace.
  const unsigned* list;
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

using Variant = Image<Reader::TEXPROBE_READER, Filter::TEXPROBE_FILTER>;
using Exact = Image<Reader::exact, Filter::manual>;

}  // namespace texprobe
