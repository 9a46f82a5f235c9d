#include "probes/replacement/replacement.hpp"
#include "probes/sets/sets.hpp"

namespace texprobe::replacement {
namespace {

std::string store_sentence(const Findings& findings) {
  const Estimate* const reclaim = ok_estimate(findings, l1_reclaim);
  if (reclaim == nullptr) return "";
  const Estimate& banks = *ok_estimate(findings, l1_banks, reclaim->given);
  return fmt::format(
      "The data store holds {} lines in {}. When a bank overflows, it frees lines from its sets in "
      "turn, at most {} at a time. ",
      value_text(label(banks.details, "lines")), stated(banks),
      value_text(label(reclaim->details, "burst")));
}

std::string victim_sentence(const Findings& findings) {
  constexpr std::array victims{
      "the line that was used longest ago", "the line that came in first", "a line at random",
      "a line that has not been used lately, as a tree of bits tells",
      "the line that was used longest ago, but counts a new line as older than those just hit"};
  const Estimate* const policy = ok_estimate(findings, l1_policy);
  if (policy == nullptr) return sentence(pick(findings, l1_policy), "The replacement policy", "{}");
  return fmt::format(
      "A full set evicts {}. That policy is called {}. ",
      victims.at(static_cast<std::size_t>(from_name<Policy>(value_text(policy->value)))),
      value_text(policy->value));
}

std::string replacement_answer(const Findings& findings) {
  return sentence(pick_ok(findings, sets::l1_ways), "", "A set holds {} lines") +
         victim_sentence(findings) + store_sentence(findings);
}

std::vector<Sheet> best_candidates(const Results& results) {
  std::vector<Sheet> sheets;
  for (const Estimate* const policy : pick(results.findings, l1_policy)) {
    Labels fits = policy->details;
    std::erase_if(fits, [](const auto& fit) { return fit.first == "age"; });
    std::ranges::stable_sort(fits, {}, &Labels::value_type::second);
    fits.resize(std::min<std::size_t>(fits.size(), 6));
    Table table{{"policy/ways", "error"}};
    for (const auto& [candidate, error] : fits)
      table.push_back({candidate, fmt::format("{:.1f}%", 100 * number_in(error))});
    if (!fits.empty())
      sheets.push_back({"", "The best candidates on " + conditions_text(policy->given), table});
  }
  return sheets;
}

/// The measured ramp beside that of a simulated cache with the sets, policy and store that were
/// found.
Chart twin_chart(const Results& results) {
  Chart chart{"twin", {"series", "footprint_kib", "miss_percent"}};
  for (const Estimate* const e : pick_ok(results.findings, sets::l1_sets)) {
    const Subject subject{key::path.of(*e), key::texel_bytes.of(*e)};
    Panel& panel = chart.panel(conditions_text(labels_of(subject)), labels_of(subject));
    for (const auto& [index, predicted] : predicted_ramp(*results.indexed, subject)) {
      const Point& point = results.points[index];
      if (!point.miss_share) continue;
      for (const auto& [series, share] :
           {std::pair{name_of(results.findings.source.kind), *point.miss_share},
            {"its simulated twin", predicted}})
        panel.data.push_back({series, in_kib(point.footprint_bytes), rounded(100 * share, 2)});
    }
  }
  return chart;
}

}  // namespace

View view() { return {"Sets", replacement_answer, best_candidates, {twin_chart}}; }

}  // namespace texprobe::replacement
