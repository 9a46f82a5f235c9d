#pragma once

#include <algorithm>

#include "probes/core/experiment/checks.hpp"
#include "probes/core/experiment/gpu.hpp"
#include "probes/core/experiment/kernel.hpp"

namespace texprobe {

/// Two of these, and what the chases keep, fit into 3 GiB.
inline constexpr std::uint64_t max_workload_bytes = gib;

/// A stream is cut into four parts, none of which may be narrower than a warp at its widest stride.
inline constexpr std::uint64_t least_stream_bytes = 16 * kib;

/// The base of a kernel that fills the GPU, and is timed launch by launch.
struct WholeGpu : Parameters {
  /// The image, in texels.
  Coord extent{1, 1, 1};

  bool operator==(const WholeGpu&) const = default;
};

/// The image as `e`'s path sees it: a linear path has all the rows end to end.
constexpr Coord extent_on_path(const WholeGpu& e) {
  if (axes_of(e.path) == 1) return {static_cast<std::uint32_t>(volume(e.extent)), 1, 1};
  return {e.extent[0], e.extent[1], axes_of(e.path) == 3 ? e.extent[2] : 1};
}

/// Each of these throws an InputError that names the cause.
void check_size(const Coord& extent, std::uint32_t texel_bytes);
void check_limits(const WholeGpu& e, const Coord& on_path, const Device& device);
void check_path_among(const WholeGpu& e, const std::string& what, bool (*takes)(Path));

/// The Kernel for `T`, which adds `fields` to WholeGpu. It takes these functions from beside `T`:
///
///     void validate(const T&);                              // throws InputError if impossible
///     Measurement time_on_gpu(gpu::LaunchTimer&, const T&); // in a .cu file
///
/// and if they exist `is_paced_by_host`, `input_of`, and in the .cu file `launch_for` and
/// `can_run`, which Kernel describes.
template <class T>
Kernel whole_gpu_kernel(std::span<const char* const> names, std::vector<Field> fields) {
  static constexpr auto own = [](const Parameters& e) -> const T& {
    return static_cast<const T&>(e);
  };
  if (std::ranges::count(fields, "extent", &Field::name) == 0)
    fields.push_back(hidden<&T::extent>("extent"));
  Kernel kernel = kernel_with<T>(names, fields);
  kernel.check = [](const Parameters& e, const Device* device) {
    check_texel_bytes(e.texel_bytes);
    check_size(own(e).extent, e.texel_bytes);
    validate(own(e));
    if (device != nullptr) check_limits(own(e), extent_on_path(own(e)), *device);
  };
  if constexpr (requires(T e) { is_paced_by_host(e); })
    kernel.paced_by_host = [](const Parameters& e) { return is_paced_by_host(own(e)); };
  if constexpr (requires(T e) { input_of(e); })
    kernel.input = [](const Parameters& e) { return input_of(own(e)); };
#ifdef TEXPROBE_HAS_CUDA
  kernel.time = [](gpu::LaunchTimer& timer, const Parameters& e) {
    return time_on_gpu(timer, own(e));
  };
  if constexpr (requires(T e) { can_run(e); })
    kernel.can_run = [](const Parameters& e) { return can_run(own(e)); };
  if constexpr (requires(T e, Gpu gpu) { launch_for(e, gpu); })
    kernel.plan = [](const Parameters& e, const Gpu& gpu) { return launch_for(own(e), gpu); };
#endif
  return kernel;
}

}  // namespace texprobe
