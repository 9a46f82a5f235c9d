#pragma once

#include "probes/core/experiment/texel_formats.hpp"
#include "probes/core/experiment/whole_gpu.hpp"

namespace texprobe::rate {

/// Fetches floats from an image that L1 holds.
struct Fetches : WholeGpu {
  static const Kernel& kernel();

  /// With `format_rate`, the image has a `format`, and else one follows from the texel's size.
  enum class Kind : std::uint8_t { rate, format_rate };
  friend constexpr auto names_of(Kind /*tag*/) { return named("kernel", "rate", "format_rate"); }

  Kind kind = Kind::rate;
  Filter filter = Filter::point;
  /// Calls `tex2DLod` or its kin with a constant level of 0, where `tex2D` names none.
  bool level_zero = false;
  /// The texels side by side in one item.
  std::uint32_t reads = 1;
  Format format = Format::f32;

  bool operator==(const Fetches&) const = default;
};

void validate(const Fetches& e);
gpu::Launch launch_for(const Fetches& e, const Gpu& gpu);
Measurement time_on_gpu(gpu::LaunchTimer& timer, const Fetches& e);

}  // namespace texprobe::rate
