#pragma once

#include <vector>

#include "axes.hpp"
#include "campaign.hpp"

/// One access pattern on every path that suits it.
namespace texprobe::studies {

/// The pattern `kernel` at its usual size. One that interpolates has the filter `manual`. A gather
/// or a trace still needs its list.
Workload usual_pattern(Kernel kernel);

/// Times `pattern` on each of `paths`, or on each that suits it: by hand and in hardware if it
/// interpolates, and with the copy into each array. Throws InputError before anything runs if one
/// of them is impossible.
void time_variants(Campaign& campaign, const Workload& pattern, const std::vector<Path>& paths);

/// The same, and then the locality windows that explain the times.
void advise(Campaign& campaign, const Workload& pattern, const Axes& axes);

}  // namespace texprobe::studies
