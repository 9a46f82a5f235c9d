#include <algorithm>

#include "probes/core/estimate/doubts.hpp"
#include "probes/core/probe.hpp"

namespace texprobe {
namespace {

constexpr auto of_a_twin =
    "these figures are simulated from what a recording found, and were not measured";
constexpr auto of_the_model =
    "these figures are simulated by a cache model and describe no real GPU";
constexpr auto of_a_replay =
    "these figures are replayed from an earlier recording, and say nothing of this machine";

void warn_of_runs(const std::vector<Run>& runs, std::vector<std::string>& warnings) {
  std::size_t interrupted = 0;
  std::size_t apart = 0;
  std::uint32_t slowest_mhz = UINT32_MAX;
  std::uint32_t fastest_mhz = 0;
  for (const Run& run : runs) {
    const Disturbance disturbance = disturbance_of(run);
    if (disturbance == Disturbance::interrupted) ++interrupted;
    if (disturbance == Disturbance::apart) ++apart;
    if (disturbance != Disturbance::none || run.measurement.clock_mhz == 0 ||
        !is_chase(run.experiment))
      continue;
    slowest_mhz = std::min(slowest_mhz, run.measurement.clock_mhz);
    fastest_mhz = std::max(fastest_mhz, run.measurement.clock_mhz);
  }
  const std::string of_all = " of " + std::to_string(runs.size()) + " runs";
  if (interrupted > 0) {
    warnings.push_back(
        std::to_string(interrupted) + of_all +
        " were interrupted, as by another process on the GPU; no estimate uses them");
  }
  if (apart > 0) {
    warnings.push_back("in " + std::to_string(apart) + of_all +
                       " the warps were not on one SM together; no estimate uses them");
  }
  if (slowest_mhz < (1 - steady_clock) * fastest_mhz) {
    warnings.push_back("the SM clock moved between " + std::to_string(slowest_mhz) + " and " +
                       std::to_string(fastest_mhz) +
                       " MHz, and L2 and DRAM latencies in cycles move with it");
  }
}

void warn_of_gaps(const Recording& recording, std::vector<std::string>& warnings) {
  const std::vector<Run>& runs = recording.runs;
  const std::string of_all = " of " + std::to_string(runs.size()) + " runs";
  if (const auto& unfinished = recording.unfinished) {
    warnings.push_back(
        "this recording is unfinished (" + unfinished->cause + "); the estimates use the first " +
        std::to_string(unfinished->settled_runs) + of_all + ", whose searches had ended" +
        (recording.study == "characterize" ? "; `characterize --resume` completes it" : ""));
  }
  append(warnings, recording.limitations);
  // That the model has no whole-GPU kernels is no news.
  const auto skipped = [&](const Run& run) {
    return !run.measurement.unanswered.empty() && !run.measurement.failed_check &&
           (is_chase(run.experiment) || recording.source.kind != SourceKind::simulated);
  };
  if (const auto first = std::ranges::find_if(runs, skipped); first != runs.end()) {
    warnings.push_back(std::to_string(std::ranges::count_if(runs, skipped)) + of_all +
                       " were skipped, and the estimates that need them are undetermined; the "
                       "first because " +
                       first->measurement.unanswered);
  }
}

bool has_broken_timer(const Recording& recording) {
  return std::ranges::any_of(recording.runs, [](const Run& run) {
    return is_chase(run.experiment) && run.chase().broken_timer;
  });
}

/// One for each failed check, with the estimates that it spoils.
void warn_of_checks(const Recording& recording, const Estimates& estimates,
                    std::vector<std::string>& warnings) {
  std::vector<std::string> faults;
  for (const Run& run : recording.runs) {
    if (run.measurement.failed_check) find_or_add(faults, run.measurement.unanswered);
  }
  const std::size_t of_self_checks = faults.size();
  for (const Estimate& estimate : estimates)
    if (!estimate.failed_check.empty() && !has_broken_timer(recording))
      find_or_add(faults, estimate.failed_check);
  for (const std::string& fault : faults) {
    std::vector<std::string> names;
    std::vector<std::string> paths;
    for (const Estimate& estimate : estimates) {
      if (estimate.failed_check != fault) continue;
      find_or_add(names, estimate.name);
      if (key::path.is_in(estimate)) find_or_add(paths, name_of(key::path.of(estimate)));
    }
    warnings.push_back(
        (find_or_add(faults, fault) < of_self_checks ? "" : "a self-check failed: ") + fault +
        (names.empty() ? "" : "; this spoils " + joined(names) + " on " + joined(paths)));
  }
}

}  // namespace

std::vector<std::string> warnings_about(const Recording& recording, const Estimates& estimates) {
  const Source& source = recording.source;
  std::vector<std::string> warnings;
  const auto warn = [&](bool applies, const char* text) {
    if (applies) warnings.emplace_back(text);
  };
  warn(source.twin, of_a_twin);
  for (const Run& run : recording.runs) {
    if (!run.measurement.assumed.empty())
      find_or_add(warnings, "on " + name_of(run.experiment->path) + " with " +
                                std::to_string(run.experiment->texel_bytes) +
                                "-byte texels the twin assumes " + run.measurement.assumed);
  }
  warn(source.kind == SourceKind::simulated && !source.twin, of_the_model);

  warn_of_checks(recording, estimates, warnings);
  warn_of_gaps(recording, warnings);
  warn(source.replayed, of_a_replay);
  warn(has_broken_timer(recording),
       "the timer was broken on purpose in some runs; their times are not latencies");

  warn(source.mps,
       "MPS is on: another client can share an SM and its L1 without any interruption to show it");
  warn(source.mig,
       "this is a MIG instance: L2 and DRAM figures describe its slice, not the whole GPU");
  warn(source.split_l1,
       "each SM has two L1s, and a warp uses one of them; the figures for L1 describe one");
  if (!source.ptx.empty()) {
    warnings.push_back(
        "this build has no machine code for this GPU, so the driver compiled its PTX for " +
        source.ptx + "; only the check against the untimed chain vouches for the timer");
  }
  warn(source.watchdog,
       "a display watchdog is on: the desktop shares this GPU and may interrupt runs");
  for (const Probe& probe : all_probes())
    if (probe.estimator.warnings != nullptr)
      append(warnings, probe.estimator.warnings(recording, estimates));
  warn_of_runs(recording.runs, warnings);
  return warnings;
}

bool is_about_origin(const std::string& warning) {
  return warning == of_a_twin || warning == of_the_model || warning == of_a_replay;
}

}  // namespace texprobe
