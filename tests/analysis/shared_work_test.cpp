#include <gmock/gmock.h>

#include "analysis/cache/policy_fit.hpp"
#include "analysis/warp/simulations.hpp"

namespace texprobe {
namespace {

TEST(simulations, keep_rules_and_canvases_apart_and_apply_each_floor) {
  Simulations simulations;
  const Trial trial{.count = 8};
  for (const Canvas& canvas : {Canvas{{1024, 1024, 1}}, Canvas{{1024, 1024, 1}, 0, 2}}) {
    const std::vector<Placing> placings = placings_of(trial, canvas);
    for (const std::uint32_t lanes : {4U, 32U}) {
      for (const double floor : {20.0, 1.0}) {
        const WarpRule rule{floor, {{.lanes = lanes, .unit = {8, 4, 1}}}};
        const auto cost_of = simulations.hit_costs(rule, trial, canvas, placings);
        for (std::size_t i = placings.size(); i-- > 0;)
          EXPECT_EQ(cost_of(i), hit_cost(rule, placings[i]));
      }
    }
  }
}

TEST(policies, see_only_the_order_in_which_a_sets_lines_come) {
  const SetWalk walk{2, {70, 9, 70, 31, 70}};
  EXPECT_EQ(walk, (SetWalk{2, {1, 2, 1, 3, 1}}));
  EXPECT_NE(walk, (SetWalk{4, {1, 2, 1, 3, 1}}));
  const std::vector<Misses> misses = misses_by_policy(walk);
  // LRU keeps the line that was read again, and FIFO gives it up.
  EXPECT_THAT(misses, ::testing::IsSupersetOf({Misses{1, 1, 0, 1, 0}, Misses{1, 1, 0, 1, 1}}));
}

}  // namespace
}  // namespace texprobe
