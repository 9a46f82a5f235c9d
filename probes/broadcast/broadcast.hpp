#pragma once

#include "probes/broadcast/kernel.hpp"
#include "probes/core/probe.hpp"

namespace texprobe::broadcast {

inline constexpr Sweep broadcast_sweep{"broadcast"};

inline constexpr KeyedQuantity table_cost{"table.cost", "cycles", key::spread, key::stride};

}  // namespace texprobe::broadcast
