#pragma once

#include "probes/core/probe.hpp"
#include "probes/link/kernel.hpp"

namespace texprobe::link {

inline constexpr Sweep link_sweep{"link"};

inline constexpr SettingOf<Direction> direction_option{
    {"direction", "direction", "to the GPU, or back"}};
inline constexpr SettingOf<HostMemory> memory_option{
    {"memory", "memory", "the kind of memory on the host"}};

inline constexpr Key<Direction> direction_key{"direction"};
inline constexpr Key<HostMemory> memory_key{"memory"};
inline constexpr KeyedQuantity link_bandwidth{"link.bandwidth", "GB/s", direction_key, memory_key,
                                              key::footprint};

}  // namespace texprobe::link
