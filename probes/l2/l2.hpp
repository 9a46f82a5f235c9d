#pragma once

#include "probes/core/estimate/pairs.hpp"
#include "probes/core/probe.hpp"

namespace texprobe::l2 {

inline constexpr Sweep l2_sector_sweep{"l2_sector"};
inline constexpr Sweep l2_line_sweep{"l2_line"};
inline constexpr Sweep l2_sm_sweep{"l2_sm"};

inline constexpr KeyedQuantity l2_sector{"l2.sector", "bytes"};
inline constexpr KeyedQuantity l2_fetch{"l2.fetch", "bytes"};
inline constexpr KeyedQuantity l2_line{"l2.line", "bytes"};

/// Each of these is a lower bound while every pair tried belongs together.
Estimate estimate_l2_fetch(const IndexedRecording& recording, const Subject& subject);
Estimate estimate_l2_sector(const IndexedRecording& recording, const Subject& subject);
Estimate estimate_l2_line(const IndexedRecording& recording, const Subject& subject);

/// The mean time of scattered fetches, which rises as they overflow L2.
double scatter_cycles(const Histogram& fetches);

/// "From the nearest SM to the farthest, ...", if several were measured.
std::string sm_range_sentence(const Findings& findings);

}  // namespace texprobe::l2
