#include "calibration.hpp"

#include <algorithm>

namespace texprobe::gpu {
namespace {

/// The least of this many dry runs is kept, since interruptions only add time.
constexpr int dry_runs = 3;

/// Its link needs no unpacking, so its dry chain is the stand-in instruction alone.
constexpr Path bare_path = Path::tex1d;

}  // namespace

double Calibration::timer_cycles() {
  const double once = dry_cost(dry_kernel_for(bare_path)).timed_cycles;
  const double stand_in_cycles = dry_cost(twice_dry_kernel()).timed_cycles - once;
  return once - stand_in_cycles;
}

double Calibration::unpack_cycles(Path path) {
  const double cycles = dry_cost(dry_kernel_for(path)).untimed_cycles -
                        dry_cost(dry_kernel_for(bare_path)).untimed_cycles;
  return std::round(10 * cycles) / 10;
}

Calibration::DryCost Calibration::dry_cost(const void* kernel) {
  if (const auto known = dry_costs_.find(kernel); known != dry_costs_.end()) return known->second;
  DryCost cost;
  for (int i = 0; i < dry_runs; ++i) {
    const Measurement dry = launcher_->run_dry(kernel);
    if (dry.resident_warps == 0) throw RunError("the calibration kernel did not reach its SM");
    cost.timed_cycles = std::min<double>(cost.timed_cycles, dry.histograms.front().begin()->first);
    cost.untimed_cycles = std::min(cost.untimed_cycles, dry.window_cycles / dry.window_fetches);
  }
  return dry_costs_[kernel] = cost;
}

}  // namespace texprobe::gpu
