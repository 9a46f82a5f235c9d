#pragma once

#include <string>
#include <vector>

#include "texprobe/findings.hpp"
#include "texprobe/recording.hpp"

/// What the terminal shows. Each function returns whole lines, or nothing if it has nothing to
/// show.
namespace texprobe::report {

/// Whether the data are measured, simulated or imported, and on what.
std::string source_text(const Source& source);

std::string warnings_text(const Findings& findings);

/// A row for each estimate, with its interval, and the reasons below.
std::string estimates_text(const std::vector<Estimate>& estimates);

/// A whole characterization on a screen or two.
std::string summary_text(const Findings& findings);

/// The runs of `sweep` as a histogram, a curve, a map or a table, whichever suits it.
std::string figure_text(const Recording& recording, Sweep sweep);

/// The classic experiment beside the figures reported for an old GPU.
std::string classic_text(const Recording& recording, const Findings& findings);

/// The ranking of `advise`, with its reasons.
std::string advice_text(const Findings& findings);

/// Every quiet run of `sweeps` as a row of what it read, with no conclusions.
std::string raw_text(const Recording& recording, const std::vector<Sweep>& sweeps);

/// An imported curve.
std::string curve_text(const Recording& recording);

}  // namespace texprobe::report
