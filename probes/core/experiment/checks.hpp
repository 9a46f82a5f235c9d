#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "probes/core/experiment/chase.hpp"
#include "probes/core/experiment/device.hpp"

/// What the checks of several kernels share. A check throws an InputError that names the cause.
namespace texprobe {

std::vector<Path> paths_where(bool (*holds)(Path));

/// "global, ldg or tex1d"
std::string linear_paths_text();

/// Whether a path can read an image, by their numbers of axes. Linear paths take it row by row.
constexpr bool suits(std::size_t path_axes, std::size_t image_axes) {
  return path_axes == 1 || path_axes == image_axes;
}

constexpr bool is_image_texture(Path path) { return is_texture(path) && axes_of(path) > 1; }

/// The smallest carve-out of `source` that is at least `asked_bytes`.
std::uint32_t granted_carveout(std::uint32_t asked_bytes, const Source& source);

void check_texel_bytes(std::uint64_t texel_bytes);
void check_through_l1(Path path);

}  // namespace texprobe
