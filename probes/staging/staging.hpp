#pragma once

#include "probes/core/probe.hpp"
#include "probes/staging/kernel.hpp"

namespace texprobe::staging {

inline constexpr Sweep staging_sweep{"staging"};

inline constexpr SettingOf<Method> method_option{
    {"method", "method", "how a tile gets into shared memory; tensor is the tensor copy engine"}};

inline constexpr Key<Method> method_key{"method"};
inline constexpr KeyedQuantity staging_bandwidth{"staging.bandwidth", "GB/s", method_key,
                                                 key::level, key::stride};

}  // namespace texprobe::staging
