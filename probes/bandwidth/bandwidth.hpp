#pragma once

#include "probes/bandwidth/kernel.hpp"
#include "probes/core/probe.hpp"

namespace texprobe::bandwidth {

inline constexpr Sweep bandwidth_sweep{"bandwidth"};

/// What `probe bandwidth` does with the data. `mixed` reads by texture and by global loads at once.
enum class Transfer : std::uint8_t { read, write, copy, mixed };
constexpr auto names_of(Transfer /*tag*/) {
  return named("transfer", "read", "write", "copy", "mixed");
}

inline constexpr SettingOf<Transfer> transfer_option{
    {"transfer", "transfer",
     "what is done with the data; mixed reads by tex1d and global at once"}};
inline constexpr SettingOf<std::uint32_t> lanes_option{
    {"lanes", "lanes", "the lanes of each warp that work, from 1 to 32", Unit::count, 1,
     warp_lanes}};

inline constexpr Key<std::uint32_t> lanes_key{"lanes"};
inline constexpr KeyedQuantity bandwidth_read{"bandwidth.read", "GB/s",      key::level,
                                              lanes_key,        key::stride, key::offset};
inline constexpr auto bandwidth_write = bandwidth_read.renamed("bandwidth.write", "GB/s");
inline constexpr auto bandwidth_copy = bandwidth_read.renamed("bandwidth.copy", "GB/s");
inline constexpr auto bandwidth_mixed = bandwidth_read.renamed("bandwidth.mixed", "GB/s");
inline constexpr auto bandwidth_texture_gain =
    bandwidth_read.renamed("bandwidth.texture_gain", "times");
inline constexpr auto bandwidth_mixed_gain =
    bandwidth_read.renamed("bandwidth.mixed_gain", "times");

/// How a whole-GPU kernel goes through its footprint.
struct Traffic {
  /// The share of the footprint that it reads, and a second path by which it does.
  double read_share = 1;
  std::optional<Path> rival{};
  std::uint32_t lanes = warp_lanes;
  /// Whether a launch may find in L2 what the last one left there.
  bool goes_on = true;
};

/// The `rate` of `e`, without its value unless the level named served it.
Estimate held_to_level(Estimate rate, const WholeGpu& e, const Traffic& traffic,
                       const IndexedRecording& recording);

}  // namespace texprobe::bandwidth
