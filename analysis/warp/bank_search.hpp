#pragma once

#include <vector>

#include "analysis/warp/trials.hpp"

namespace texprobe {

/// The cost of a warp whose lanes all read one texel. It is a whole number if it is near one.
double find_floor(const TrialTimer& timer);

/// The stages in which two texels can cost more than `floor`, largest unit first. There are none
/// if the conflicts do not follow from sums of the coordinates' bits in up to three stages.
///
/// Under such a hash, the texels that share a bank with texel 0 are a linear subspace, which a few
/// dozen of them span. Far-apart lanes meet in the fewest stages, so they are tried first.
std::vector<Banks> find_banks(const TrialTimer& timer, const Canvas& canvas, double floor);

}  // namespace texprobe
