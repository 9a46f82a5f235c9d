#pragma once

#include "texprobe/findings.hpp"
#include "texprobe/histogram.hpp"

namespace texprobe::analysis {

/// Concludes `estimate` with the latency of `fetches`, less the timer's cost.
Estimate with_latency(Estimate estimate, const Histogram& fetches, double timer_cycles);

}  // namespace texprobe::analysis
