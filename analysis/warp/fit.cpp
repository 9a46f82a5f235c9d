#include "analysis/warp/fit.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "analysis/statistics.hpp"
#include "analysis/warp/bank_search.hpp"

namespace texprobe {
namespace {

// No two of these share a placing.
const Trial hits_to_fit{.first = 0, .count = 192};
const Trial hits_to_test{.first = 1000, .count = 256};
const Trial misses_to_fit{.level = Level::l2, .first = 2000, .count = 96};
const Trial misses_to_test{.level = Level::l2, .first = 3000, .count = 64};

/// A rule for hits is exact if it is right. One for misses leaves out the queues on the way to L2.
constexpr double most_miss_error = 0.15;

/// A unit of up to this many bytes is a word, and the widest that one lane can read.
constexpr std::uint32_t widest_word_bytes = 16;

bool is_exact(double predicted, double measured) {
  return std::abs(predicted - measured) <= std::max(0.5, 0.01 * measured);
}

/// Chooses among the ways in which known banks can work together.
class Arranger {
 public:
  Arranger(const TrialTimer& timer, const Canvas& canvas, Simulations& simulations)
      : canvas_{canvas},
        simulations_{&simulations},
        placings_{placings_of(hits_to_fit, canvas)},
        measured_{timer(hits_to_fit)} {}

  /// Changes one thing at a time in `rule` for as long as that helps, and keeps the result if it is
  /// the best so far. Banks that are `borrowed` may be shared by other lanes here, or not at all.
  void start_from(WarpRule rule, bool borrowed) {
    std::vector tried{rule};
    Errors errors = errors_of(rule, {});
    for (bool improved = true; std::exchange(improved, false) && errors.back() > 0;) {
      for (const WarpRule& other : neighbours_of(rule, borrowed)) {
        if (std::ranges::count(tried, other) > 0) continue;
        tried.push_back(other);
        Errors own = errors_of(other, errors);
        if (own.empty()) continue;
        rule = other;
        errors = std::move(own);
        improved = true;
      }
    }
    const double least = errors.back();
    if (least >= least_error_) return;
    best_ = rule;
    least_error_ = least;
  }

  [[nodiscard]] bool is_perfect() const { return least_error_ == 0; }
  [[nodiscard]] const WarpRule& best() const { return best_; }

 private:
  /// After each placing, the sum so far of the errors that are not noise.
  using Errors = std::vector<double>;

  /// None once `rule` cannot beat the errors of the `rival`, or has fallen far behind them.
  [[nodiscard]] Errors errors_of(const WarpRule& rule, const Errors& rival) const {
    constexpr double hopeless_lag = 0.05;
    const auto cost_of = simulations_->hit_costs(rule, hits_to_fit, canvas_, placings_);
    Errors errors;
    double sum = 0;
    for (std::size_t i = 0; i < placings_.size(); ++i) {
      const double cost = cost_of(i);
      if (!is_exact(cost, measured_[i])) sum += std::abs(std::log(cost / measured_[i]));
      if (!rival.empty() && sum >= std::min(rival.back(), rival[i] + (hopeless_lag * rival.back())))
        return {};
      errors.push_back(sum);
    }
    return errors;
  }

  [[nodiscard]] std::vector<WarpRule> neighbours_of(const WarpRule& rule, bool borrowed) const {
    std::vector<WarpRule> near;
    if (rule.stages.empty()) return near;
    const auto changed = [&]() -> WarpRule& { return near.emplace_back(rule); };
    changed().overlapped = !rule.overlapped;
    if (rule.filtered_axes > 0) {
      changed().in_pairs = !rule.in_pairs;
      changed().reads_weightless = !rule.reads_weightless;
    }
    std::vector<std::size_t> order(rule.stages.size());
    std::iota(order.begin(), order.end(), 0);
    for (bool more = true; more; more = std::ranges::next_permutation(order).found) {
      for (const QuadOrder quad_order : all_of<QuadOrder>()) {
        WarpRule& other = changed();
        other.overlapped = false;
        other.order = quad_order;
        for (std::size_t i = 0; i < order.size(); ++i) other.stages[i] = rule.stages[order[i]];
      }
    }
    for (std::size_t i = 0; i < rule.stages.size(); ++i) {
      // A conflict in another stage may have hidden a part of this one's unit.
      for (std::size_t axis = 0; axis < axes_in(canvas_.extent); ++axis) {
        Coord next{};
        next[axis] = rule.stages[i].unit[axis];
        if (rule.stages[i].bank_of(next) == 0) changed().stages[i].unit[axis] *= 2;
      }
      if (!borrowed) continue;
      std::vector<Banks>& fewer = changed().stages;
      fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(i));
      for (std::uint32_t lanes = 1; lanes <= warp_lanes; lanes *= 2)
        changed().stages[i].lanes = lanes;
    }
    for (std::uint32_t lanes = 1; lanes < warp_lanes && borrowed; lanes *= 2)
      for (Banks& banks : changed().stages) banks.lanes = std::min(banks.lanes, lanes);
    std::erase(near, rule);
    return near;
  }

  Canvas canvas_;
  Simulations* simulations_;
  std::vector<Placing> placings_;
  std::vector<double> measured_;
  WarpRule best_;
  double least_error_ = HUGE_VAL;
};

/// Every texel of the largest unit of `rule`, paired with texel 0. Far texels cannot show a stage
/// whose conflicts always come with one in another stage, but these do.
Trial pairs_within_a_line(const WarpRule& rule, const Canvas& canvas) {
  constexpr std::uint32_t most_texels = 512;
  Coord line{1, 1, 1};
  for (const Banks& banks : rule.stages)
    if (volume(banks.unit) > volume(line)) line = banks.unit;
  Trial trial{.lane_bit = 1};
  for (std::uint32_t i = 0; i < std::min<std::uint64_t>(volume(line), most_texels); ++i)
    trial.texels.push_back(number_of_texel(texel_numbered(i, line), canvas.extent));
  return trial;
}

RuleScore score_on(const Trial& trial, const WarpRule& rule, const TrialTimer& timer,
                   const Canvas& canvas, Simulations& simulations) {
  const std::vector<Placing> placings = placings_of(trial, canvas);
  const auto cost_of = simulations.hit_costs(rule, trial, canvas, placings);
  std::vector<double> predicted(placings.size());
  for (std::size_t i = 0; i < placings.size(); ++i) predicted[i] = cost_of(i);
  return score_of(predicted, timer(trial));
}

/// The stage with the largest unit has the tags, unless that is a mere word.
void name_stages(WarpRule& rule, std::uint32_t texel_bytes) {
  const auto size = [](const Banks& banks) { return volume(banks.unit); };
  const auto largest = std::ranges::max_element(rule.stages, {}, size);
  for (Banks& banks : rule.stages) {
    const bool few = !rule.overlapped && banks.lanes < rule.group();
    banks.kind = few ? BankKind::ports : BankKind::data;
    if (&banks == &*largest && size(banks) * texel_bytes > widest_word_bytes)
      banks.kind = BankKind::tags;
  }
}

}  // namespace

RuleScore score_of(const std::vector<double>& predicted, const std::vector<double>& measured) {
  RuleScore score{measured.size()};
  std::vector<double> errors;
  for (std::size_t i = 0; i < measured.size(); ++i) {
    score.exact += is_exact(predicted[i], measured[i]) ? 1 : 0;
    errors.push_back(std::abs(predicted[i] - measured[i]) / measured[i]);
    score.mean_error += errors.back() / static_cast<double>(measured.size());
  }
  std::ranges::sort(errors);
  score.wide_error = errors[errors.size() * 19 / 20];
  return score;
}

bool FittedRule::passes() const {
  std::set<BankKind> kinds;
  for (const Banks& banks : rule.stages) kinds.insert(banks.kind);
  return explains_its_trials && kinds.size() == rule.stages.size() && score.exact == score.placings;
}

FittedRule fit_rule(const TrialTimer& timer, const Canvas& canvas, std::uint32_t texel_bytes,
                    const std::vector<Relative>& relatives, Simulations& simulations) {
  WarpRule own{.floor = find_floor(timer), .filtered_axes = canvas.filtered_axes};
  if (canvas.filtered_axes == 0) own.stages = find_banks(timer, canvas, own.floor);
  Arranger arranger{timer, canvas, simulations};
  arranger.start_from(own, false);
  for (auto relative = relatives.begin(); relative != relatives.end() && !arranger.is_perfect();
       ++relative) {
    std::optional<WarpRule> rule = (*relative)();
    if (!rule) continue;
    rule->floor = own.floor;
    rule->filtered_axes = own.filtered_axes;
    arranger.start_from(*rule, true);
  }
  WarpRule rule = arranger.best();
  name_stages(rule, texel_bytes);
  const RuleScore near =
      score_on(pairs_within_a_line(rule, canvas), rule, timer, canvas, simulations);
  return {rule, score_on(hits_to_test, rule, timer, canvas, simulations),
          arranger.is_perfect() && near.exact == near.placings};
}

bool FittedMisses::passes() const { return score.mean_error <= most_miss_error; }

FittedMisses fit_misses(const TrialTimer& timer, const Canvas& canvas, const WarpRule& rule,
                        const Coord& sector) {
  const auto demands_in = [&](const Trial& trial) {
    std::vector<Demand> demands;
    for (const Placing& placing : placings_of(trial, canvas))
      demands.push_back(demand_of(rule, sector, placing));
    return demands;
  };
  const std::vector<Demand> demands = demands_in(misses_to_fit);
  const std::vector<double> measured = timer(misses_to_fit);
  const auto error_of = [&](const MissCosts& costs) {
    double sum = 0;
    for (std::size_t i = 0; i < demands.size(); ++i)
      sum += std::abs(miss_cost(costs, demands[i]) - measured[i]) / measured[i];
    return sum;
  };
  // Each cost starts as high as it can be without overrating any placing, and rises while that
  // helps.
  MissCosts start{median(timer({.level = Level::l2, .lane_bit = 1, .texels = {0, 0, 0}})), HUGE_VAL,
                  HUGE_VAL};
  for (std::size_t i = 0; i < demands.size(); ++i) {
    start.line_cycles = std::min(start.line_cycles, measured[i] / demands[i].lines);
    start.sector_cycles = std::min(start.sector_cycles, measured[i] / demands[i].sectors);
  }
  MissCosts best = start;
  for (const bool second_turn : {false, true}) {
    MissCosts costs = start;
    costs.second_turn = second_turn;
    for (MissCosts before; before != costs;) {
      before = costs;
      for (const auto part : {&MissCosts::line_cycles, &MissCosts::sector_cycles}) {
        MissCosts higher = costs;
        higher.*part *= 1.02;
        if (error_of(higher) < error_of(costs)) costs = higher;
      }
    }
    if (error_of(costs) < error_of(best)) best = costs;
  }
  std::vector<double> predicted;
  for (const Demand& demand : demands_in(misses_to_test))
    predicted.push_back(miss_cost(best, demand));
  return {best, sector, score_of(predicted, timer(misses_to_test))};
}

}  // namespace texprobe
