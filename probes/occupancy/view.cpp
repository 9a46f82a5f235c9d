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
  const Labels like = without(shown->given, key::warps.name);
  return range_sentence(
      pick(findings, spread::fetch_cost, like),
      "The SM's cost for a warp's fetch at spread " + given_text(*shown, key::spread));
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
