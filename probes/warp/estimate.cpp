#include <algorithm>
#include <cmath>

#include "probes/warp/warp.hpp"

namespace texprobe::warp {

namespace {

/// A floor that is no whole number is set by the kernel's own instructions, and moves this much.
constexpr double floor_margin = 0.03;

Estimate counted(Estimate estimate, double count) {
  return found(std::move(estimate), count, {count, count});
}

void add_stages(const Estimate& like, const WarpRule& rule, Estimates& estimates) {
  for (const Banks& banks : rule.stages) {
    Estimate of_stage = like;
    of_stage.given.push_back(banks_key(banks.kind));
    Estimate& count = estimates.emplace_back(counted(renamed(of_stage, warp_banks), banks.count()));
    count.details = {{"unit_texels", banks.unit}, {"lanes", 1.0 * banks.lanes}};
    Estimate& hash = estimates.emplace_back(renamed(of_stage, warp_bank_hash));
    hash.status = Status::ok;
    hash.value = sums_text(banks.sums);
  }
}

Estimate group_of(Estimate estimate, const WarpRule& rule) {
  if (rule.stages.empty())
    return undetermined(estimate, "every placing costs the same, so no conflict shows a group");
  estimate.details = {{"stages", rule.overlapped ? "overlapped" : "nested"}};
  if (rule.in_pairs)
    estimate.details.emplace_back("order", "nearer pairs");
  else if (!rule.overlapped)
    estimate.details.emplace_back("order", name_of(rule.order));
  return counted(estimate, rule.group());
}

Estimate l2_error_of(const Estimate& estimate, const FittedMisses& misses) {
  const double error = misses.score.mean_error;
  // The errors' deviation is about as large as their mean.
  const double margin = z95 * error / std::sqrt(static_cast<double>(misses.score.placings));
  Estimate result =
      found(estimate, rounded(error, 3), {rounded(error - margin, 3), rounded(error + margin, 3)});
  result.details = {{"line_cycles", rounded(misses.costs.line_cycles, 2)},
                    {"sector_cycles", rounded(misses.costs.sector_cycles, 2)},
                    {"tag_turns_of_a_miss", misses.costs.second_turn ? 2.0 : 1.0},
                    {"floor_cycles", rounded(misses.costs.floor, 1)}};
  return result;
}

void add_rule(const Way& way, const FoundRule& known, Estimates& estimates) {
  Estimate like = new_estimate(warp_group, way.subject, way.call, way.filter);
  cite(like, known.evidence);
  if (known.holds()) {
    const WarpRule& rule = known.hits->rule;
    estimates.push_back(group_of(like, rule));
    const double margin = rule.floor == std::round(rule.floor) ? 0 : floor_margin * rule.floor;
    estimates.push_back(found(renamed(like, warp_floor), rule.floor,
                              {rounded(rule.floor - margin, 2), rounded(rule.floor + margin, 2)}));
    add_stages(like, rule, estimates);
  } else {
    estimates.push_back(inherit_failure(like, *known.failure));
  }
  if (known.hits) {
    const RuleScore& score = known.hits->score;
    estimates.push_back(with_share(renamed(like, warp_accuracy), score.exact, score.placings));
    estimates.back().details = {{"placings", static_cast<double>(score.placings)},
                                {"mean_error", rounded(score.mean_error, 4)}};
  }
  if (known.misses)
    estimates.push_back(l2_error_of(renamed(like, warp_l2_error), *known.misses));
  else if (known.holds() && known.failure)
    estimates.push_back(inherit_failure(renamed(like, warp_l2_error), *known.failure));
}

Estimates estimate_warps(const IndexedRecording& recording) {
  const FoundRules rules = found_rules(recording);
  Estimates estimates;
  for (const auto& [way, known] : rules) add_rule(way, known, estimates);
  append(estimates, trace_estimates(recording, rules));
  return estimates;
}

}  // namespace

Estimator estimator() {
  return {{rule_sweep, traced_sweep},
          {warp_group, warp_floor, warp_banks, warp_bank_hash, warp_accuracy, warp_l2_error,
           warp_cost, warp_mean_cost, warp_reordered_cost, warp_padded_cost},
          nullptr,
          estimate_warps};
}

}  // namespace texprobe::warp
