#include "settings.hpp"
#include "views/view.hpp"

namespace texprobe::report {
namespace {

/// The range of `rates`, or of those to DRAM if there are any.
std::string rates_sentence(const Picked& rates, const std::string& what) {
  Picked to_dram = rates;
  std::erase_if(to_dram, [](const Estimate* e) { return key::level.of(*e) != Level::dram; });
  return to_dram.empty() ? range_sentence(rates, what + " to L2")
                         : range_sentence(to_dram, what + " to DRAM");
}

std::string store_answer(const Findings& findings) {
  Picked plain;
  Picked gl;
  for (const Estimate* const rate : pick(findings, quantity::store_bandwidth))
    (key::target.is_in(*rate) ? gl : plain).push_back(rate);
  const bool mapped = !pick_ok(findings, quantity::store_map_cost).empty();
  return rates_sentence(plain, "The rate of stores") +
         rates_sentence(gl, "In a render buffer of OpenGL, the rate of stores") +
         (mapped ? sentence(pick(findings, quantity::store_map_cost), "",
                            "Mapping it and giving it back takes {}")
                 : "");
}

Chart stores_chart(const Results& results) {
  Chart chart{"stores"};
  for (const Estimate* const rate : pick_ok(results.findings, quantity::store_bandwidth)) {
    const bool gl = key::target.is_in(*rate);
    const std::string label =
        level_text(key::level.of(*rate)) + ", texels of " + given_text(*rate, key::texel_bytes);
    add_interval(chart.panel(label, rate->given), given_text(*rate, key::order),
                 gl ? "render buffer" : given_text(*rate, key::path), *rate);
    if (gl) chart.panel(label, {key::target(name_of(Target::cuda))});
  }
  chart.show_first("DRAM");
  return chart;
}

}  // namespace

View view_of(Parts<Probe::store> /*parts*/) {
  return {.section = "Stores",
          .answer = store_answer,
          .charts = {stores_chart},
          .pivots = {{quantity::store_bandwidth, "GB/s", key::order.name, {}, key::target.name},
                     {quantity::store_bandwidth, "GB/s", key::order.name},
                     {quantity::store_surface_gain, "surface over global", key::order.name}}};
}

}  // namespace texprobe::report
