#pragma once

#include <vector>

#include "analysis/curves/curves.hpp"

/// TLBs, from the mean latency of walks that L2 serves over ever more memory.
namespace texprobe {

inline constexpr Key<std::uint32_t> tlb_key{"tlb"};
inline constexpr KeyedQuantity tlb_reach{"tlb.reach", "bytes", tlb_key};
inline constexpr auto tlb_penalty = tlb_reach.renamed("tlb.penalty", "cycles");

/// What is known of the walks beside their means.
struct Walks {
  /// A mean's standard deviation, and what the histogram's bins may add to it.
  double noise_cycles = 0;
  double binning_cycles = 0;
  /// The footprint of `dram.latency`, or 0.
  double dram_bytes = 0;
};

/// The reach and the penalty of each TLB that `curve` shows, the nearest first.
Estimates read_levels(const Subject& subject, std::vector<MeanPoint> curve, const Walks& walks);

/// `reach`, which is not `ok`, and a penalty that fails for the same reason.
Estimates without_penalty(const Estimate& reach);

}  // namespace texprobe
