#pragma once

#include "analysis/curves/curves.hpp"
#include "probes/core/estimate/runs.hpp"

/// From the runs of a sweep over footprints to its ramp of misses.
namespace texprobe {

/// Pools the quiet `runs` by footprint, counted in units of `unit_bytes`.
Ramp ramp_of(const Runs& runs, std::uint32_t threshold_cycles, std::uint64_t unit_bytes = 1);

/// Turns `estimate` into `disturbed` if a `lost` run's size lies where it could have changed it.
Estimate unless_lost(Estimate estimate, const Runs& runs, std::uint64_t unit_bytes = 1);

}  // namespace texprobe
