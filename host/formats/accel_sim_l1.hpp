#pragma once

#include <cstdint>
#include <map>
#include <optional>

namespace texprobe::formats {

/// L1 as gpgpu-sim has it: a power of two of sets, from which a carve-out takes whole ways.
struct SimulatorL1 {
  std::uint64_t sets = 1;
  /// Without any carve-out.
  std::uint64_t ways = 1;
  std::uint64_t line_bytes = 0;

  [[nodiscard]] std::uint64_t unified_kib() const;
  /// What the simulator leaves of L1 beside a carve-out.
  [[nodiscard]] double bytes_beside(std::uint64_t carveout_kib) const;
};

/// The L1 with the most sets, up to `most_sets`, that has about the capacity in bytes that
/// `capacities` give for each carve-out in KiB. Nothing if none has.
std::optional<SimulatorL1> simulator_l1(std::uint64_t most_sets, std::uint64_t line_bytes,
                                        const std::map<std::uint64_t, double>& capacities);

}  // namespace texprobe::formats
