#pragma once

#include <string>

#include "texprobe/findings.hpp"
#include "texprobe/recording.hpp"

/// What the terminal shows of a recording.
namespace texprobe::cli {

/// A probe shows its figure and its answers, and a characterization its summary. With `all`, every
/// estimate is listed.
std::string usual_screen(const Recording& recording, const Findings& findings, bool all);

/// The measurements of a probe or of `advise`, and of the findings only the warnings.
std::string raw_screen(const Recording& recording, const Findings& findings);

}  // namespace texprobe::cli
