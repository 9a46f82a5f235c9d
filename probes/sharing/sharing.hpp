#pragma once

#include "probes/core/probe.hpp"

namespace texprobe::sharing {

inline constexpr Sweep sharing_sweep{"sharing"};

inline constexpr Key<Path> rival_key{"rival"};
inline constexpr KeyedQuantity l1_evicted{"l1.evicted", "share", rival_key};

}  // namespace texprobe::sharing
