#pragma once

#include <string>
#include <vector>

#include "texprobe/comparison.hpp"
#include "text.hpp"

/// A comparison in words and tables. The recordings are numbered from 1.
namespace texprobe::report {

/// "path tex1d, texel_bytes 4 B"
std::string conditions_text(const Labels& given);

Table legend_of(const Comparison& comparison);

/// The rows that differ, or else the others, with a * on each cell that differs.
Table side_by_side(const Comparison& comparison, bool differing);

std::vector<std::string> warnings_of(const Comparison& comparison);

/// One sentence with the counts.
std::string verdict_text(const Comparison& comparison);

/// What the terminal shows: the differences, and the rest too if they are few or `all` are wanted.
std::string comparison_text(const Comparison& comparison, bool all);

}  // namespace texprobe::report
