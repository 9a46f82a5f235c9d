#pragma once

#include "probes/core/experiment/whole_gpu.hpp"

namespace texprobe::handles {

/// Where a kernel finds a texture object: among its parameters, in constant memory, behind a
/// pointer, or behind a pointer that differs in each lane.
enum class Binding : std::uint8_t { parameter, constant, pointer, lane };
constexpr auto names_of(Binding /*tag*/) {
  return named("binding", "parameter", "constant", "pointer", "lane");
}

/// Each of the images that the kernel rotates through.
inline constexpr Coord object_extent{32, 8, 1};
inline constexpr std::uint32_t max_objects = 16384;
/// A kernel has 4 KiB of parameters and 64 KiB of constant memory, and a handle is 8 bytes.
inline constexpr std::uint32_t max_parameter_objects = 256;
inline constexpr std::uint32_t max_constant_objects = 8192;

/// Fetches from many small images in rotation.
struct Handles : WholeGpu {
  static const Kernel& kernel();

  Binding binding = Binding::parameter;
  std::uint32_t objects = 1;

  bool operator==(const Handles&) const = default;
};

void validate(const Handles& e);
gpu::Launch launch_for(const Handles& e, const Gpu& gpu);
Measurement time_on_gpu(gpu::LaunchTimer& timer, const Handles& e);

/// Whether the images of `e` are too many for any L1.
bool outgrows_l1(const Handles& e);

}  // namespace texprobe::handles
