#include "probes/core/view/contrast.hpp"
#include "probes/occupancy/occupancy.hpp"
#include "probes/spread/spread.hpp"

namespace texprobe::occupancy {
namespace {

std::string occupancy_answer(const Findings& findings) {
  // The probe adds one contiguous warp to whatever it is asked for.
  Picked asked = pick(findings, spread::fetch_cost);
  const Picked all = asked;
  std::erase_if(asked, [](const Estimate* e) {
    return matches(*e, spread::fetch_cost, {key::spread(warp_lanes), key::warps(1)});
  });
  const Estimate* const shown = typical(asked.empty() ? all : asked, usual_occupancy());
  if (shown == nullptr) return "";
  const Picked costs =
      alike(pick(findings, spread::fetch_cost, without(shown->given, key::warps.name)),
            {key::warps.name});
  if (costs.size() < 2)
    return plainly({shown},
                   fmt::format("With {}, the SM's time for a warp's fetch at spread {}",
                               count_of(key::warps.of(*shown), "warp"), key::spread.of(*shown)));
  constexpr double nearly_as_cheap = 1.1;
  const double least = number_in(std::ranges::min(costs, {}, &Estimate::value)->value);
  const Estimate& enough = **std::ranges::find_if(
      costs, [&](const Estimate* e) { return number_in(e->value) <= nearly_as_cheap * least; });
  const std::uint32_t warps = key::warps.of(enough);
  const std::string verdict =
      &enough == costs.back()
          ? fmt::format("More warps help all the way up to {}, the most that were tried", warps)
          : fmt::format("With {} the latency is hidden, and more gain under 10%",
                        count_of(warps, "warp"));
  return fmt::format(
      "{}. A warp's fetch from {} takes {} of the SM's time with {}, and {} with {} (spread {}). ",
      verdict, level_text(key::level.of(enough)), stated(*costs.front()),
      count_of(key::warps.of(*costs.front()), "warp"), brief(*costs.back()),
      key::warps.of(*costs.back()), key::spread.of(enough));
}

Chart occupancy_chart(const Results& results) {
  Chart chart{"occupancy",
              {"spread_texels", "warps", "cost_cycles", "low", "high"},
              {},
              usual_occupancy(),
              spread::placement_controls()};
  for (const char* drawn : {key::warps.name, key::spread.name}) std::erase(chart.controls, drawn);
  for (const Estimate* const cost : pick_ok(results.findings, spread::fetch_cost)) {
    add_interval(chart.panel(spread::placement_text(*cost), cost->given),
                 given_text(*cost, key::spread), label(cost->given, key::warps.name), *cost);
  }
  return chart;
}

std::vector<Sheet> occupancy_sheets(const Results& results) {
  const auto title = [](const Run& run) {
    return fmt::format("{}, spread {}", spread::placement_title(run), run.chase().spread);
  };
  return drawn(results, plots_of(results, occupancy_sweep, title), spread::cost_plot);
}

}  // namespace

View view() { return {"Locality", occupancy_answer, occupancy_sheets, {occupancy_chart}}; }

}  // namespace texprobe::occupancy
