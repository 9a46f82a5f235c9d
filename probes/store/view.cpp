#include "probes/core/view/contrast.hpp"
#include "probes/store/store.hpp"

namespace texprobe::store {
namespace {

std::string order_text(const Estimate& rate) {
  return order_key.of(rate) == Order::run
             ? fmt::format("if each thread writes {} consecutive texels", run_texels)
             : "in " + given_text(rate, order_key) + " order";
}

/// The best order for `rates`, which are of one path and target, and the worst.
std::string orders_text(const Picked& rates, const std::string& where) {
  const Picked orders = alike(rates, {order_key.name}, {key::level(Level::dram)});
  if (orders.empty()) return plainly(rates, "The rate of stores " + where);
  const Contest contest{orders, Contest::Better::higher};
  return fmt::format("Stores {} reach {} to {} {}{}. ", where, stated(contest.best()),
                     level_text(key::level.of(contest.best())), contest.winners(order_text),
                     contest.has_loser() ? fmt::format(", and are {} as slow {}", contest.gap(),
                                                       order_text(contest.worst()))
                                         : "");
}

std::string store_answer(const Findings& findings) {
  std::map<Path, Picked> plain;
  Picked gl;
  for (const Estimate* const rate : pick(findings, store_bandwidth))
    (target_key.is_in(*rate) ? gl : plain[key::path.of(*rate)]).push_back(rate);
  if (pick_ok(findings, store_bandwidth).empty())
    return plainly(pick(findings, store_bandwidth), "The rate of stores");
  std::string answer;
  for (const auto& [path, rates] : plain) answer += orders_text(rates, "through " + name_of(path));
  return answer + orders_text(gl, "to a render buffer of OpenGL") +
         sentence(pick_ok(findings, store_map_cost), "", "Mapping it and giving it back takes {}");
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
