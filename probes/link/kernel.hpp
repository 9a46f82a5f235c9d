#pragma once

#include "probes/core/experiment/whole_gpu.hpp"

namespace texprobe::link {

/// From the host to the GPU, or back.
enum class Direction : std::uint8_t { upload, download };
constexpr auto names_of(Direction /*tag*/) { return named("direction", "upload", "download"); }

/// From `malloc`, or from `cudaMallocHost`.
enum class HostMemory : std::uint8_t { pageable, pinned };
constexpr auto names_of(HostMemory /*tag*/) {
  return named("kind of host memory", "pageable", "pinned");
}

/// The three kinds of memory that the host can copy an image into.
constexpr bool takes_copies(Path path) {
  return path == Path::global || path == Path::pitch2d || path == Path::array2d;
}

/// Copies an image between the host and the GPU.
struct HostCopy : WholeGpu {
  static const Kernel& kernel();

  Direction direction = Direction::upload;
  HostMemory memory = HostMemory::pageable;

  bool operator==(const HostCopy&) const = default;
};

inline bool is_paced_by_host(const HostCopy& /*e*/) { return true; }

void validate(const HostCopy& e);
Measurement time_on_gpu(gpu::LaunchTimer& timer, const HostCopy& e);

}  // namespace texprobe::link
