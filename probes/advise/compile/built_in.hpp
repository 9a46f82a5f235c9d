#pragma once

#include <string>

#include "probes/advise/kernel.hpp"

namespace texprobe::advise {

/// The source that runs one of texprobe's own patterns, or a trace.
std::string pattern_code(const Variant& pattern);

}  // namespace texprobe::advise
