#pragma once

#include <string>

#include "texprobe/experiment.hpp"

namespace texprobe::report {

/// CUDA code that makes the texture or surface of a `variant` of `advise`, and that reads one
/// sample from it. It is empty for a plain load.
std::string setup_code(const Experiment& variant);

}  // namespace texprobe::report
