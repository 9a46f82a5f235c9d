#pragma once

#include "probes/core/experiment/run.hpp"

namespace texprobe::replay {

/// Throws NotRecorded, which says that `recording` lacks `wanted`, and what it has instead.
[[noreturn]] void refuse(const Experiment& wanted, const Recording& recording);

}  // namespace texprobe::replay
