#pragma once

#include "probes/core/probe.hpp"

namespace texprobe::reuse {

inline constexpr Sweep reuse_sweep{"reuse"};

inline constexpr Key<std::uint32_t> distance_key{"distance"};
inline constexpr KeyedQuantity l1_reuse{"l1.reuse", "share", key::warps, distance_key,
                                        key::carveout};

}  // namespace texprobe::reuse
