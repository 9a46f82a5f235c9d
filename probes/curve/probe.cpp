// Reads and describes another tool's latency curve, which takes the place of a probe's runs.

#include <algorithm>

#include "analysis/curves/curves.hpp"
#include "probes/core/probe.hpp"

namespace texprobe::curve {

namespace {

Estimates estimate_curve(const IndexedRecording& recording) {
  const std::vector<CurvePoint>& points = recording.whole.curve;
  return points.empty() ? Estimates{} : estimate_from_curve(points, recording.options.first_level);
}

std::string import_warning(const Estimates& estimates) {
  const auto has = [&](std::string_view name, const Labels& given = {}) {
    return std::ranges::any_of(estimates,
                               [&](const Estimate& e) { return matches(e, name, given); });
  };
  const std::string start =
      "these figures come from another tool's curve: its timer's cost is not removed, and ";
  if (has(quantity::l1_latency))
    return start +
           (has(quantity::l2_capacity) ? "its first two plateaus are taken to be L1 and L2"
                                       : "its first plateau is taken to be L1") +
           (has(quantity::plateau_latency, {key::plateau(4)})
                ? ", though with so many levels the GPU's maker may number them otherwise"
                : "") +
           "; if its loads skip L1, give --first-level l2";
  if (has(quantity::l2_latency))
    return start + "its first plateau is taken to be L2, as --first-level says";
  return start +
         "its first plateau is too large for an L1, so no level is named; if you know it, give "
         "--first-level";
}

std::vector<std::string> warnings(const Recording& recording, const Estimates& estimates) {
  if (recording.source.kind != SourceKind::imported) return {};
  return {import_warning(estimates)};
}

std::string plateaus_sentence(const Findings& findings) {
  const Picked latencies = pick(findings, quantity::plateau_latency);
  if (latencies.empty() || latencies.front()->value == Value{})
    return sentence(latencies, "The first plateau", "");
  // Only a plateau that the curve leaves has an end with an upper limit.
  const auto end_of = [&](const Estimate* latency) {
    const Estimate* const end = typical(pick(findings, quantity::plateau_end, latency->given));
    return end == nullptr || end->high == Value{} ? "" : " up to " + stated(*end);
  };
  const auto step = [&](const Estimate* latency) { return stated(*latency) + end_of(latency); };
  const bool rises = !end_of(latencies.back()).empty();
  return fmt::format("The curve has {} plateau{}: {}. {}", latencies.size(),
                     latencies.size() == 1 ? "" : "s", joined(latencies, step, ", then "),
                     rises ? "Beyond that it rises without levelling off. " : "");
}

std::vector<Sheet> curve_sheets(const Results& results) {
  if (results.recording.curve.empty()) return {};
  return {latency_plot(results, results.points)};
}

Highlight curve_highlight(const Findings& findings) {
  if (findings.source.kind != SourceKind::imported) return {};
  const Estimate* const l1 = typical(pick(findings, quantity::l1_capacity));
  if (l1 == nullptr) return {"No L1 is named"};
  return {brief(*l1), {"By this curve, L1's capacity is " + stated_with_interval(*l1) + "."}};
}

}  // namespace

Study study() {
  return {.question = "Which levels does the curve show?", .example = {}, .settings = {}};
}

Estimator estimator() {
  return {.sweeps = {},
          .answers = {quantity::plateau_latency, quantity::plateau_end},
          .from_recording = estimate_curve,
          .warnings = warnings};
}

View view() {
  return {.section = "Hierarchy",
          .answer = plateaus_sentence,
          .sheets = curve_sheets,
          .highlight = curve_highlight,
          .stands_alone = true};
}

}  // namespace texprobe::curve
