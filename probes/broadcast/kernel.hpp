#pragma once

#include "probes/core/experiment/whole_gpu.hpp"

namespace texprobe::broadcast {

/// The table of a broadcast has 3 x 3 x 3 entries, and more behind them for lanes that diverge.
inline constexpr std::uint32_t table_entries = 27;
inline constexpr std::uint64_t max_table_bytes = 32 * kib;

/// Reads a small table.
struct Broadcast : WholeGpu {
  static const Kernel& kernel();

  /// The lanes read `spread` entries at once, which lie `stride` apart along x.
  std::uint32_t spread = 0;
  Coord stride{1, 1, 1};

  bool operator==(const Broadcast&) const = default;
};

/// The entries that a broadcast's table needs.
constexpr std::uint64_t entries_of(const Broadcast& e) {
  return table_entries + (std::uint64_t{e.spread - 1} * e.stride[0]);
}

constexpr bool can_hold_table(Path path) { return axes_of(path) == 1; }

void validate(const Broadcast& e);
gpu::Launch launch_for(const Broadcast& e, const Gpu& gpu);
Measurement time_on_gpu(gpu::LaunchTimer& timer, const Broadcast& e);

}  // namespace texprobe::broadcast
