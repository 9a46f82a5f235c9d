#pragma once

#include <vector>

#include "probes/core/probe.hpp"

namespace texprobe::lab {

/// What `--raw` shows of the `results` of `probe`. A command that names a single footprint or
/// spread gets that experiment alone, with each warp's histogram.
std::vector<texprobe::Sheet> raw_sheets(const Probe& probe, const Results& results);

}  // namespace texprobe::lab
