#pragma once

#include <functional>
#include <string>

#include "probes/core/probe.hpp"

/// What runs several probes in turn: a characterization, and the self-test.
namespace texprobe {

/// Runs every probe, on those of the paths in `chosen` that it covers; on all if none is chosen.
void characterize(Campaign& campaign, const Axes& chosen);

struct CheckResult {
  enum class Outcome : std::uint8_t { passed, failed, skipped };

  std::string_view claim;
  Outcome outcome = Outcome::skipped;
  /// What was wrong.
  std::string fault;
};

/// Runs the quick checks of `selftest` on `paths`, and rules out the experiments that a failure
/// spoils.
void check_first(Campaign& campaign, const std::vector<Path>& paths);

/// Holds `device` to what must be true of any GPU, and hands each result to `report` as it comes.
/// Without `timing`, the checks that depend on time are skipped; the others launch every kernel.
void selftest(Device& device, bool timing, const std::function<void(const CheckResult&)>& report);

}  // namespace texprobe
