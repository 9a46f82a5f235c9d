#include "views/view.hpp"

namespace texprobe::report {
namespace {

std::string link_answer(const Findings& findings) {
  const Estimate* const shown = typical(pick(findings, quantity::link_bandwidth));
  if (shown == nullptr) return "";
  const Direction direction = key::direction.of(*shown);
  const std::string what =
      direction == Direction::upload ? "The rate of an upload from " : "The rate of a download to ";
  std::string answer;
  for (const HostMemory memory : {HostMemory::pinned, HostMemory::pageable}) {
    const Picked rates =
        pick(findings, quantity::link_bandwidth, {key::direction(direction), key::memory(memory)});
    if (shown->value != Value{} || answer.empty())
      answer += range_sentence(rates, what + name_of(memory) + " memory");
  }
  return answer;
}

Chart link_chart(const Results& results) {
  Chart chart{"link"};
  for (const Estimate* const rate : pick_ok(results.findings, quantity::link_bandwidth)) {
    add_interval(chart.panel("an image of " + given_text(*rate, key::footprint), rate->given),
                 given_text(*rate, key::direction) + ", " + given_text(*rate, key::memory),
                 given_text(*rate, key::path), *rate);
  }
  return chart;
}

}  // namespace

View view_of(Parts<Probe::link> /*parts*/) {
  return {.section = "Between host and GPU",
          .answer = link_answer,
          .charts = {link_chart},
          .pivots = {{quantity::link_bandwidth, "GB/s", key::path.name}}};
}

}  // namespace texprobe::report
