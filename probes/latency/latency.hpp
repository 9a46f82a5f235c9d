#pragma once

#include "probes/core/probe.hpp"

namespace texprobe::latency {

/// Concludes `estimate` with the latency of `runs`, whose data lay in `level`.
Estimate latency_of(Estimate estimate, const IndexedRecording& recording, const Runs& runs,
                    Level level);

/// Every run that kept a histogram for each warp.
Chart histograms_chart(const Results& results);

}  // namespace texprobe::latency
