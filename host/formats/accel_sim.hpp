#pragma once

#include <string>

#include "texprobe/findings.hpp"
#include "texprobe/recording.hpp"

namespace texprobe::formats {

/// The lines that Accel-Sim's tuner takes from its own microbenchmarks, as far as the `findings`
/// of `recording` have them. Comments say what is left out. Throws InputError if they have none.
std::string findings_to_accel_sim(const Findings& findings, const Recording& recording);

}  // namespace texprobe::formats
