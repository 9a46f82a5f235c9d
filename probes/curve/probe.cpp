// Reads and describes another tool's latency curve, which takes the place of a probe's runs.

#include <algorithm>

#include "analysis/curves/curves.hpp"
#include "probes/core/probe.hpp"

namespace texprobe::curve {

namespace {

Estimates estimate_curve(const IndexedRecording& recording) {
  const std::vector<CurvePoint>& points = recording.whole.curve;
  if (points.empty()) return {};
  Estimates estimates = estimate_from_curve(points, recording.options.first_level);
  // DRAM's latency leaves out the start of its plateau, which caches still serve in part. That is
  // the better figure for the plateau too.
  const auto dram = std::ranges::find(estimates, quantity::dram_latency.name, &Estimate::name);
  if (dram == estimates.end() || dram->status != Status::ok) return estimates;
  Estimate& last = *std::ranges::find(estimates.rbegin(), estimates.rend(),
                                      quantity::plateau_latency.name, &Estimate::name);
  if (last.low <= dram->value && dram->value <= last.high) {
    const Labels plateau = last.given;
    last = renamed(*dram, quantity::plateau_latency);
    last.given = plateau;
  }
  return estimates;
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

/// The estimate of a level that has the value of `plateau`, and that level's name; or else
/// `plateau` itself.
std::pair<const Estimate*, std::string> as_level(const Findings& findings,
                                                 const Estimate* plateau) {
  using namespace quantity;
  for (const auto& [name, level] : {std::pair{l1_latency.name, "L1"},
                                    {l1_capacity.name, "L1"},
                                    {l2_latency.name, "L2"},
                                    {l2_capacity.name, "L2"},
                                    {l2_far_latency.name, "the far part of L2"},
                                    {dram_latency.name, "DRAM"}}) {
    const Estimate* const e = ok_estimate(findings, name);
    if (e != nullptr && e->unit == plateau->unit && e->value == plateau->value) return {e, level};
  }
  return {plateau, ""};
}

std::string plateaus_sentence(const Findings& findings) {
  const Picked latencies = pick(findings, quantity::plateau_latency);
  if (latencies.empty() || latencies.front()->value == Value{})
    return sentence(latencies, "The first plateau", "");
  // Only a plateau that the curve leaves has an end with an upper limit.
  const auto end_of = [&](const Estimate* latency) {
    const Estimate* const end = typical(pick(findings, quantity::plateau_end, latency->given));
    return end == nullptr || end->high == Value{}
               ? ""
               : " up to " + stated(*as_level(findings, end).first);
  };
  const auto step = [&](const Estimate* latency) {
    const std::string level = as_level(findings, latency).second;
    return stated(*latency) + (level.empty() ? "" : " from " + level) + end_of(latency);
  };
  const bool rises = !end_of(latencies.back()).empty();
  return fmt::format("The curve has {}. A fetch takes {}. {}",
                     count_of(latencies.size(), "plateau"), joined(latencies, step, ", then "),
                     rises ? "Beyond that the curve rises without levelling off. " : "");
}

std::vector<Sheet> curve_sheets(const Results& results) {
  if (results.recording.curve.empty()) return {};
  return {latency_plot(results, results.points)};
}

Highlight curve_highlight(const Findings& findings) {
  if (findings.source.kind != SourceKind::imported) return {};
  const Estimate* const l1 = typical(pick(findings, quantity::l1_capacity));
  if (l1 == nullptr) return {"No L1 is named"};
  if (l1->value == Value{}) return {brief(*l1), {"L1's capacity is " + stated(*l1) + "."}};
  return {brief(*l1) + " of L1",
          {"By this curve, L1's capacity is " + stated_with_interval(*l1) + ".",
           "That is the footprint at which misses begin. A data sheet may give more, since on most "
           "GPUs it counts all of the memory that L1 and shared memory divide between them, and a "
           "curve does not say how much of it was set aside as shared memory."}};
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
