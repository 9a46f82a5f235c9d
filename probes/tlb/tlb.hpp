#pragma once

#include "analysis/tlb.hpp"
#include "probes/core/probe.hpp"

namespace texprobe::tlb {

inline constexpr Sweep tlb_sweep{"tlb"};

}  // namespace texprobe::tlb
