#include "host/formats/accel_sim_l1.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "texprobe/detail/units.hpp"

namespace texprobe::formats {
namespace {

/// A smaller error in the capacity changes a kernel's misses less than the simulator's policy does.
constexpr double most_capacity_error = 0.05;

}  // namespace

std::uint64_t SimulatorL1::unified_kib() const { return sets * ways * line_bytes / kib; }

double SimulatorL1::bytes_beside(std::uint64_t carveout_kib) const {
  // As `shader_core_config::max_cta` rounds.
  const double left = 1 - (static_cast<double>(carveout_kib) / static_cast<double>(unified_kib()));
  return std::floor((static_cast<double>(ways) * left) + 0.5) *
         static_cast<double>(sets * line_bytes);
}

std::optional<SimulatorL1> simulator_l1(std::uint64_t most_sets, std::uint64_t line_bytes,
                                        const std::map<std::uint64_t, double>& capacities) {
  const auto [least_kib, most_bytes] = *capacities.begin();
  const double unified_bytes = most_bytes + static_cast<double>(least_kib * kib);
  for (std::uint64_t sets = std::bit_floor(most_sets); sets > 0; sets /= 2) {
    const auto ways = std::llround(unified_bytes / static_cast<double>(sets * line_bytes));
    const SimulatorL1 l1{sets, static_cast<std::uint64_t>(ways), line_bytes};
    const auto has = [&](const auto& capacity) {
      return std::abs(l1.bytes_beside(capacity.first) - capacity.second) <
             most_capacity_error * capacity.second;
    };
    if (l1.unified_kib() > 0 && std::ranges::all_of(capacities, has)) return l1;
  }
  return std::nullopt;
}

}  // namespace texprobe::formats
