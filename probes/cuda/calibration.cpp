#include "probes/cuda/launcher.hpp"

#include <algorithm>

namespace texprobe::gpu {
namespace {

/// The least of this many runs is kept, since interruptions only add time.
constexpr int calibration_runs = 3;

/// On a desktop, the display's work can keep a run from its SM.
constexpr int most_calibration_attempts = 20;

/// Its link needs no unpacking, so its chain is the stand-in instruction alone.
constexpr Path bare_path = Path::tex1d;

}  // namespace

double Calibration::timer_cycles() {
  const double once = loop_cost(stand_in_kernel_for(bare_path)).timed_cycles;
  const double stand_in_cycles = loop_cost(double_stand_in_kernel()).timed_cycles - once;
  return once - stand_in_cycles;
}

double Calibration::unpack_cycles(Path path) {
  const double cycles = loop_cost(stand_in_kernel_for(path)).untimed_cycles -
                        loop_cost(stand_in_kernel_for(bare_path)).untimed_cycles;
  return std::round(10 * cycles) / 10;
}

Calibration::LoopCost Calibration::loop_cost(const void* kernel) {
  if (const auto known = loop_costs_.find(kernel); known != loop_costs_.end()) return known->second;
  LoopCost cost;
  int good = 0;
  for (int i = 0; i < most_calibration_attempts && good < calibration_runs; ++i) {
    const Measurement run = run_(kernel);
    if (run.resident_warps == 0 || run.window_fetches <= 0) continue;
    ++good;
    cost.timed_cycles = std::min<double>(cost.timed_cycles, run.histograms.front().begin()->first);
    cost.untimed_cycles = std::min(cost.untimed_cycles, run.window_cycles / run.window_fetches);
  }
  if (good == 0) throw RunError("the calibration kernel never reached its SM");
  return loop_costs_[kernel] = cost;
}

}  // namespace texprobe::gpu
