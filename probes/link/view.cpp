#include "probes/core/view/contrast.hpp"
#include "probes/link/link.hpp"

namespace texprobe::link {
namespace {

std::string link_answer(const Findings& findings) {
  const Picked all = pick(findings, link_bandwidth);
  std::string answer;
  for (const Direction direction : all_of<Direction>()) {
    const Picked rates =
        alike(pick(findings, link_bandwidth, {direction_key(direction)}), {memory_key.name});
    if (rates.empty()) continue;
    const bool up = direction == Direction::upload;
    const auto rate_text = [&](const Estimate* e) {
      return fmt::format("at {} {} {} memory", stated(*e), up ? "from" : "to",
                         given_text(*e, memory_key));
    };
    answer += fmt::format("An image {} {}. ", up ? "gets onto the GPU" : "comes back",
                          joined(rates, rate_text, ", and "));
  }
  return answer.empty() ? plainly(all, "The rate of a copy") : answer;
}

Chart link_chart(const Results& results) {
  Chart chart{"link", {"copy", "path", "gb_per_s", "low", "high"}};
  for (const Estimate* const rate : pick_ok(results.findings, link_bandwidth)) {
    add_interval(chart.panel("an image of " + given_text(*rate, key::footprint), rate->given),
                 given_text(*rate, direction_key) + ", " + given_text(*rate, memory_key),
                 given_text(*rate, key::path), *rate);
  }
  return chart;
}

}  // namespace

View view() {
  return {.section = "Between host and GPU",
          .answer = link_answer,
          .charts = {link_chart},
          .pivots = {{link_bandwidth, "GB/s", key::path.name}}};
}

}  // namespace texprobe::link
