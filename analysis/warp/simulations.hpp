#pragma once

#include <algorithm>
#include <list>
#include <utility>
#include <vector>

#include "analysis/warp/trials.hpp"

namespace texprobe {

/// The costs that rules have given so far. Related ways of reading try the same rules on the same
/// placings, and those that share one of these simulate each only once.
class Simulations {
 public:
  /// A function from the position of one of `placings`, which are those of `trial` and must outlive
  /// it, to its `hit_cost`.
  auto hit_costs(WarpRule rule, const Trial& trial, const Canvas& canvas,
                 const std::vector<Placing>& placings) {
    const double floor = std::exchange(rule.floor, 0);
    auto known = std::ranges::find_if(known_, [&](const Known& other) {
      return other.canvas == canvas && other.rule == rule && other.trial == trial;
    });
    if (known == known_.end()) known = known_.insert(known, {std::move(rule), trial, canvas});
    return [known, floor, &placings](std::size_t i) {
      while (known->costs.size() <= i)
        known->costs.push_back(hit_cost(known->rule, placings[known->costs.size()]));
      return std::max(floor, known->costs[i]);
    };
  }

 private:
  struct Known {
    /// Without its floor.
    WarpRule rule;
    Trial trial;
    Canvas canvas;
    /// Of the first placings.
    std::vector<double> costs{};
  };

  std::list<Known> known_;
};

}  // namespace texprobe
