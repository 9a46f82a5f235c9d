// An estimate is no surer than what it rests on: other estimates, and a steady GPU.

#include <algorithm>
#include <utility>

#include "probes/core/estimate/doubts.hpp"

namespace texprobe {
namespace {

/// On a GPU that is alone, launches of one kernel seldom differ by more than this factor.
constexpr double steady_launches = 1.1;

/// Why `run` cannot be trusted on a shared GPU whose clock can reach `full_mhz`; or nothing.
std::string unsteadiness_of(const Run& run, std::uint32_t full_mhz) {
  if (is_chase(run.experiment) && run.experiment->level == Level::l1) return "";
  const std::uint32_t mhz = run.measurement.clock_mhz;
  if (mhz > 0 && mhz < (1 - steady_clock) * full_mhz)
    return "its clock was below the full " + std::to_string(full_mhz) + " MHz";
  std::vector<double> times = clean_launches(run);
  std::ranges::sort(times);
  return times.size() > 3 && times[times.size() - 2] > steady_launches * times[1]
             ? "the launches' times differ by over a tenth"
             : "";
}

/// Withdraws `estimate` for want of `premise`. Returns whether that changed its status.
bool withdraw(Estimate& estimate, Estimate premise) {
  const bool better_reason =
      premise.status == Status::disturbed && estimate.status != Status::disturbed;
  if (premise.status == Status::ok || (estimate.value == Value{} && !better_reason)) return false;
  if (premise.rests_on.empty()) {
    premise.rests_on = premise.name;
    premise.reason = "it rests on " + premise.name + ", and " + premise.reason;
  }
  estimate = inherit_failure(estimate, premise);
  return true;
}

}  // namespace

Estimates held_to_premises(std::vector<Conclusion> conclusions) {
  for (bool changed = true; std::exchange(changed, false);) {
    for (auto& [estimate, premises] : conclusions) {
      for (const Conclusion& other : conclusions) {
        if (std::ranges::count(premises, other.estimate.name) > 0 &&
            withdraw(estimate, other.estimate))
          changed = true;
      }
    }
  }
  Estimates estimates;
  for (Conclusion& conclusion : conclusions) estimates.push_back(std::move(conclusion.estimate));
  return estimates;
}

void hold_to_steady_gpu(Estimates& estimates, const Recording& recording) {
  // A GPU that is alone has whatever clock it chooses, and then that is the one to report on.
  const std::vector<Run>& runs = recording.runs;
  if (std::ranges::count(runs, Disturbance::interrupted, disturbance_of) == 0) return;
  std::uint32_t full_mhz = recording.source.peak_clock_mhz;
  for (const Run& run : runs) full_mhz = std::max(full_mhz, run.measurement.clock_mhz);
  for (Estimate& estimate : estimates) {
    // L1 runs on the SM's own clock, and a miss is a miss at any rate.
    if (estimate.value == Value{} || estimate.name.starts_with("l1.")) continue;
    const auto cause = [&](std::size_t i) { return unsteadiness_of(runs[i], full_mhz); };
    const auto unsteady =
        std::ranges::find_if(estimate.evidence, [&](std::size_t i) { return !cause(i).empty(); });
    if (unsteady == estimate.evidence.end()) continue;
    estimate.details = {{"clock_mhz", 1.0 * runs[*unsteady].measurement.clock_mhz}};
    estimate = disturbed(estimate, "other work was on the GPU, and " + cause(*unsteady));
  }
}

}  // namespace texprobe
