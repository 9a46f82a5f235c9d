#pragma once

#include <span>
#include <string>
#include <vector>

#include "probes/core/estimate/runs.hpp"

/// What the analysis does to the estimates of every probe.
namespace texprobe {

/// An estimate, and the names of those on the same subject that it rests on.
struct Conclusion {
  Estimate estimate;
  std::span<const std::string_view> premises;
};

/// The estimates of one subject, without the value of any that rests on one that is not `ok`.
Estimates held_to_premises(std::vector<Conclusion> conclusions);

/// Marks as `disturbed` the `estimates` whose clock or launches other work made unsteady.
void hold_to_steady_gpu(Estimates& estimates, const Recording& recording);

/// What a reader should know before trusting the estimates.
std::vector<std::string> warnings_about(const Recording& recording, const Estimates& estimates);

/// Whether `warning` only says that the figures are simulated or replayed.
bool is_about_origin(const std::string& warning);

}  // namespace texprobe
