#pragma once

#include "probes/core/probe.hpp"

namespace texprobe::occupancy {

inline constexpr Sweep occupancy_sweep{"occupancy"};

/// The cost at each occupancy of `axes`, recorded as `sweep`.
void measure(Campaign& campaign, const Axes& axes, Sweep sweep);

}  // namespace texprobe::occupancy
