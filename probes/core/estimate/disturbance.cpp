#include "probes/core/estimate/runs.hpp"

#include <algorithm>
#include <cmath>

namespace texprobe {
namespace {

/// Several times a round of fetches that all miss the TLB, and less than a context switch takes.
constexpr std::uint64_t longest_own_stall_cycles = 60'000;

/// Each further warp may put a round of its widest fetches ahead of a waiting one.
constexpr std::uint64_t stall_cycles_per_warp = 3'000;

/// Launching the two kernels after the warm-up takes a tenth of this; a time slice, ten times it.
constexpr std::uint32_t longest_own_prime_gap_us = 250;

/// Below this rate of the clock, the warm-up's own steps take longer in proportion.
constexpr double brisk_mhz = 1800;

/// Like launches agree to a tenth or so. Waiting out another process's turn takes far longer.
constexpr double longest_own_launch = 1.3;

}  // namespace

std::vector<double> clean_launches(const Run& run) {
  std::vector<double> times{run.measurement.launch_ns.begin(), run.measurement.launch_ns.end()};
  if (times.empty() || run.experiment.is_paced_by_host()) return times;
  const double longest = longest_own_launch * std::ranges::min(times);
  std::erase_if(times, [&](double ns) { return ns > longest; });
  return times;
}

Disturbance disturbance_of(const Run& run) {
  const Measurement& m = run.measurement;
  if (is_chase(run.experiment) && !m.unanswered.empty()) return Disturbance::skipped;
  const std::uint32_t warps = is_chase(run.experiment) ? run.chase().warps : 1;
  const double slowness = m.clock_mhz == 0 ? 1 : std::max(1.0, brisk_mhz / m.clock_mhz);
  if (m.stall_cycles > longest_own_stall_cycles + (stall_cycles_per_warp * warps) ||
      m.prime_gap_us > slowness * longest_own_prime_gap_us ||
      2 * clean_launches(run).size() < m.launch_ns.size())
    return Disturbance::interrupted;
  const bool in_l1 = is_chase(run.experiment) && run.experiment->level == Level::l1;
  if (!in_l1 && !run.experiment.is_paced_by_host() && m.clock_before_mhz > 0 &&
      std::abs(1.0 * m.clock_before_mhz - m.clock_mhz) > steady_clock * m.clock_mhz)
    return Disturbance::unsteady;
  const bool together = !is_chase(run.experiment) || m.resident_warps == warps;
  return together ? Disturbance::none : Disturbance::apart;
}

}  // namespace texprobe
