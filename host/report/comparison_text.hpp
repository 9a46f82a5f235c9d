#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/compare/likeness.hpp"
#include "probes/core/view/sheets.hpp"

/// Comparisons in words and tables, for the terminal and the documents.
namespace texprobe::report {

/// One line that says what is not measured, or nothing.
std::string banner_of(const Source& source);
std::string banner_of(const Comparison& comparison);

/// "differs", "agrees" or "cannot tell", for values that were compared.
std::string verdict_word(Likeness likeness);

Table legend_of(const Comparison& comparison);

/// The rows of that kind, with a * on each cell that differs.
Table side_by_side(const Comparison& comparison, Likeness likeness);

/// For each topic, what differs and by how much, what agrees, and what is too coarse to tell.
Sheet summary_of(const Comparison& comparison);

/// What was compared, and with which margin.
std::string scope_text(const Comparison& comparison);

/// A recording's GPU, or its own name if another has the same GPU.
std::string short_name(const Comparison& comparison, std::size_t recording);

std::vector<std::string> warnings_of(const Comparison& comparison);

/// Whether a card is like another tool's curve.
struct CurveVerdict {
  std::string headline;
  std::string sentence;
};

/// Nothing unless one recording and one curve are compared.
std::optional<CurveVerdict> curve_verdict(const Comparison& comparison);

/// For each curve, how its timer and conditions differ from the others'.
std::vector<std::string> methods_of(const Comparison& comparison);

/// Nothing if no estimate differs.
std::string largest_difference_text(const Comparison& comparison);

/// One sentence with the counts.
std::string verdict_text(const Comparison& comparison);

}  // namespace texprobe::report
