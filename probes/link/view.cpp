#include "probes/link/link.hpp"

namespace texprobe::link {
namespace {

std::string link_answer(const Findings& findings) {
  const Estimate* const shown = typical(pick(findings, link_bandwidth));
  if (shown == nullptr) return "";
  const Direction direction = direction_key.of(*shown);
  const std::string what =
      direction == Direction::upload ? "The rate of an upload from " : "The rate of a download to ";
  std::string answer;
  for (const HostMemory memory : {HostMemory::pinned, HostMemory::pageable}) {
    const Picked rates =
        pick(findings, link_bandwidth, {direction_key(direction), memory_key(memory)});
    if (shown->value != Value{} || answer.empty())
      answer += range_sentence(rates, what + name_of(memory) + " memory");
  }
  return answer;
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
