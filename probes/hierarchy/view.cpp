#include "probes/hierarchy/hierarchy.hpp"

namespace texprobe::hierarchy {
namespace {

/// "A fetch takes 90 cycles from L1, 329 cycles from L2 and 722 cycles from DRAM. "
std::string climb_sentence(const Findings& findings, const Labels& subject, bool names_subject) {
  std::vector<std::string> steps;
  for (const auto& [latency, level] : {std::pair{quantity::l1_latency.name, "L1"},
                                       {quantity::l2_latency.name, "L2"},
                                       {quantity::l2_far_latency.name, "the far part of L2"},
                                       {quantity::dram_latency.name, "DRAM"}}) {
    if (const Estimate* const e = ok_estimate(findings, latency, subject))
      steps.push_back(stated(*e) + " from " + level);
  }
  if (steps.empty()) return "";
  return fmt::format("A fetch takes {}{}. ", joined_with_and(steps),
                     names_subject ? " (" + conditions_text(subject) + ")" : "");
}

std::string hierarchy_answer(const Findings& findings) {
  const Picked sizes = pick(findings, quantity::l2_capacity);
  if (sizes.empty()) return "";
  return climb_sentence(findings, subject_in(*typical(sizes)), sizes.size() > 1) +
         sentence(sizes, "The size of L2", "One SM can reuse {} of data before L2 slows down");
}

std::vector<Sheet> hierarchy_sheets(const Results& results) {
  return drawn(results, plots_of(results, hierarchy_sweep, walk_title), latency_plot);
}

Chart hierarchy_chart(const Results& results) {
  // An imported curve is a sweep over the hierarchy, made by another tool.
  const bool imported = !results.recording.curve.empty();
  return latency_chart("hierarchy", results,
                       imported ? results.points : quiet_points(results, {hierarchy_sweep}),
                       {{"L1 ", quantity::l1_capacity}, {"L2 ", quantity::l2_capacity}});
}

Highlight hierarchy_highlight(const Findings& findings) {
  const Estimate* const l2 = typical(pick(findings, quantity::l2_capacity));
  if (l2 == nullptr) return {};
  Highlight highlight{brief(*l2) + (l2->value == Value{} ? "" : " of L2")};
  if (const std::string interval = interval_text(*l2);
      l2->status == Status::ok && !interval.empty())
    highlight.remarks.push_back("Its interval is " + interval + ".");
  if (findings.source.l2_bytes > 0)
    highlight.remarks.push_back("The nominal L2 is " + format_bytes(findings.source.l2_bytes) +
                                ".");
  if (is_one_half(*l2, findings.source))
    highlight.remarks.emplace_back(
        "About half is what to expect of an L2 that is built in two halves: an SM is close to only "
        "one, and reaches the other more slowly.");
  return highlight;
}

}  // namespace

View view() {
  return {.section = "Hierarchy",
          .answer = hierarchy_answer,
          .sheets = hierarchy_sheets,
          .charts = {hierarchy_chart},
          .highlight = hierarchy_highlight};
}

}  // namespace texprobe::hierarchy
