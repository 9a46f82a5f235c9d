#include "disturbance.hpp"

namespace texprobe::analysis {
namespace {

/// Several times a round of fetches that all miss the TLB, and less than a context switch takes.
constexpr std::uint64_t longest_own_stall_cycles = 60'000;

/// Each further warp may put a round of its widest fetches ahead of a waiting one.
constexpr std::uint64_t stall_cycles_per_warp = 3'000;

/// Launching the two kernels after the warm-up takes a tenth of this; a time slice, ten times it.
constexpr std::uint32_t longest_own_prime_gap_us = 250;

}  // namespace

Disturbance disturbance_of(const Run& run) {
  const Measurement& m = run.measurement;
  if (m.stall_cycles > longest_own_stall_cycles + (stall_cycles_per_warp * run.experiment.warps) ||
      m.prime_gap_us > longest_own_prime_gap_us) {
    return Disturbance::interrupted;
  }
  const bool together = !is_chase(run.experiment) || m.resident_warps == run.experiment.warps;
  return together ? Disturbance::none : Disturbance::apart;
}

}  // namespace texprobe::analysis
