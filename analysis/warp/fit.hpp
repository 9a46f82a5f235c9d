#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "analysis/warp/simulations.hpp"
#include "analysis/warp/trials.hpp"

/// From timings to a warp's rule, which is then tested on placings that played no part in that.
namespace texprobe {

/// How well a rule predicts some placings. The errors are shares of the measured cost.
struct RuleScore {
  std::size_t placings = 0;
  /// Those within half a cycle, or within 1% where that is more.
  std::size_t exact = 0;
  double mean_error = 0;
  /// Only one placing in 20 has a larger one.
  double wide_error = 0;
};

RuleScore score_of(const std::vector<double>& predicted, const std::vector<double>& measured);

struct FittedRule {
  WarpRule rule;
  RuleScore score;
  /// It also predicts the placings that it was fitted to, and every pair of texels within a line.
  bool explains_its_trials = false;

  [[nodiscard]] bool passes() const;
};

/// Gives the rule of a related way of reading the same memory, if it has one that passes.
using Relative = std::function<std::optional<WarpRule>()>;

/// Pairs of texels show no banks through a filter, and none that a high floor hides. The banks of
/// each of `relatives` are then tried in turn.
FittedRule fit_rule(const TrialTimer& timer, const Canvas& canvas, std::uint32_t texel_bytes,
                    const std::vector<Relative>& relatives, Simulations& simulations);

struct FittedMisses {
  MissCosts costs;
  Coord sector{};
  RuleScore score;

  [[nodiscard]] bool passes() const;
};

FittedMisses fit_misses(const TrialTimer& timer, const Canvas& canvas, const WarpRule& rule,
                        const Coord& sector);

}  // namespace texprobe
