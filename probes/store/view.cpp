#include "probes/store/store.hpp"

namespace texprobe::store {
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
  for (const Estimate* const rate : pick(findings, store_bandwidth))
    (target_key.is_in(*rate) ? gl : plain).push_back(rate);
  const bool mapped = !pick_ok(findings, store_map_cost).empty();
  return rates_sentence(plain, "The rate of stores") +
         rates_sentence(gl, "In a render buffer of OpenGL, the rate of stores") +
         (mapped ? sentence(pick(findings, store_map_cost), "",
                            "Mapping it and giving it back takes {}")
                 : "");
}

Chart stores_chart(const Results& results) {
  Chart chart{
      "stores", {"order", "path", "gb_per_s", "low", "high"}, {}, {key::level(Level::dram)}};
  for (const Estimate* const rate : pick_ok(results.findings, store_bandwidth)) {
    const bool gl = target_key.is_in(*rate);
    const std::string label =
        level_text(key::level.of(*rate)) + ", texels of " + given_text(*rate, key::texel_bytes);
    add_interval(chart.panel(label, rate->given), given_text(*rate, order_key),
                 gl ? "render buffer" : given_text(*rate, key::path), *rate);
    if (gl) chart.panel(label, {target_key(name_of(Target::cuda))});
  }
  return chart;
}

std::string tiled_stores(const Findings& findings) {
  const auto rate = [&](Order order) {
    return ok_estimate(findings, store_bandwidth,
                       {key::path(Path::surface), key::level(Level::dram), order_key(order)});
  };
  const Estimate* const tile = rate(Order::tile);
  const Estimate* const row = rate(Order::row);
  if (tile == nullptr || row == nullptr || !is_worthwhile(*tile, *row)) return "";
  return fmt::format("Write surfaces in tiles, which is {:.1f} times as fast as in rows.",
                     number_in(tile->value) / number_in(row->value));
}

}  // namespace

View view() {
  return {.section = "Stores",
          .answer = store_answer,
          .charts = {stores_chart},
          .pivots = {{store_bandwidth, "GB/s", order_key.name, {}, target_key.name},
                     {store_bandwidth, "GB/s", order_key.name},
                     {store_surface_gain, "surface over global", order_key.name}},
          .recommendation = tiled_stores};
}

}  // namespace texprobe::store
