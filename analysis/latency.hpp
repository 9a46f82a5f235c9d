#pragma once

#include "texprobe/findings.hpp"
#include "texprobe/histogram.hpp"

namespace texprobe::analysis {

/// The mean of `fetches` without their outliers, the timer included.
double typical_cycles(const Histogram& fetches);

/// Concludes `estimate` with the latency of `fetches`, less the timer's cost.
Estimate with_latency(Estimate estimate, const Histogram& fetches, double timer_cycles);

}  // namespace texprobe::analysis
