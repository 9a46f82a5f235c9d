#pragma once

#include "probes/core/probe.hpp"
#include "probes/rate/kernel.hpp"

namespace texprobe::rate {

inline constexpr Sweep rate_sweep{"rate"};

inline constexpr Key<std::uint32_t> reads_key{"reads"};
inline constexpr KeyedQuantity fetch_rate{"fetch.rate", "fetches/cycle", key::filter, key::call,
                                          reads_key};
inline constexpr auto fetch_padding_gain = fetch_rate.renamed("fetch.padding_gain", "times");

}  // namespace texprobe::rate
