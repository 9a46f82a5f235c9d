#pragma once

#include <span>
#include <string_view>

#include "probes/core/experiment/gpu.hpp"

namespace texprobe {

struct Profile {
  /// As in `--device model:gpu=t4`.
  std::string_view key;
  Gpu gpu;
};

std::span<const Profile> all_profiles();

/// Throws InputError, with the choices, if there is none.
const Gpu& gpu_called(std::string_view key);

}  // namespace texprobe
