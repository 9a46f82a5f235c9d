#pragma once

#include "probes/core/probe.hpp"

namespace texprobe::hierarchy {

inline constexpr Sweep hierarchy_sweep{"hierarchy"};

/// A few lines over more memory than L2 seems to hold, which only translation can slow.
inline constexpr Sweep translation_sweep{"translation"};

/// The latency at the footprints of `axes`, or else at those that show where L2 ends.
void measure(Campaign& campaign, const Subject& subject, const Axes& axes);

/// Whether the L2 that one SM reaches is as large as one half of an L2 that is built in two.
bool is_one_half(const Estimate& capacity, const Source& source);

}  // namespace texprobe::hierarchy
