#pragma once

#include "image.cuh"

// What a sample must be, worked out from the texels' values. It shares no code with the variants.
namespace texprobe {

enum class Address { clamp, border, wrap, mirror };
constexpr Address address = Address::TEXPROBE_ADDRESS;

/// The texel that `i` stands for along a `side`, or -1 for the border.
__device__ inline int true_place(int i, int side) {
  if (i >= 0 && i < side) return i;
  if (address == Address::border) return -1;
  if (address == Address::clamp) return i < 0 ? 0 : side - 1;
  if (address == Address::wrap) return ((i % side) + side) % side;
  const int beyond = i < 0 ? -1 - i : i;
  return beyond / side % 2 == 0 ? beyond % side : side - 1 - (beyond % side);
}

/// Interpolates at `at`, which is 0 along an axis that the image lacks, and whole for a layer.
__device__ inline float true_sample(const VariantArguments& a, float3 at, int channel) {
  const float3 first{floorf(at.x), floorf(at.y), floorf(at.z)};
  double sum = 0;
#pragma unroll 1
  for (int corner = 0; corner < 8; ++corner) {
    double weight = 1;
    const auto along = [&](float place, float whole, int step, int side) {
      const double share = static_cast<double>(place) - whole;
      const int texel = true_place(static_cast<int>(whole) + step, side);
      weight *= texel < 0 ? 0 : step == 0 ? 1 - share : share;
      return texel;
    };
    const int3 texel{along(at.x, first.x, corner % 2, sides.x),
                     along(at.y, first.y, corner / 2 % 2, sides.y),
                     along(at.z, first.z, corner / 4, sides.z)};
    if (weight > 0) sum += weight * true_value(a, texel, channel);
  }
  return static_cast<float>(sum);
}

}  // namespace texprobe
