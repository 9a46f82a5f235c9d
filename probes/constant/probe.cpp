// Describes what the other probes find with `--path constant`.

#include "probes/core/probe.hpp"

namespace texprobe::constant {
namespace {

std::string constant_answer(const Findings& findings) {
  const auto say = [&](std::string_view name, std::string_view what, std::string_view pattern) {
    return sentence(pick(findings, name, {key::path(Path::constant)}), what, pattern);
  };
  using namespace quantity;
  const Estimate* const line = ok_estimate(findings, l1_line, {key::path(Path::constant)});
  return say(l1_capacity, "The size of the first constant cache",
             "The first constant cache holds {}") +
         say(l1_latency, "The latency of constant memory", "A hit in constant memory takes {}") +
         (line == nullptr ? say(l1_line, "The line of constant memory", "")
                          : fmt::format("A line has {} B. ",
                                        volume(std::get<Coord>(line->value)) * link_bytes)) +
         say(l2_latency, "The second cache's latency", "The second cache answers in {}") +
         say(l2_capacity, "Its size", "It holds {}");
}

}  // namespace

Study study() { return {}; }

Estimator estimator() { return {}; }

View view() {
  return {.section = "Constant and shared memory",
          .answer = constant_answer,
          .note =
              "On constant, l1 and l2 name the two caches that constant memory has to itself. "
              "Repeat with texprobe probe size --path constant.",
          .table = Path::constant};
}

}  // namespace texprobe::constant
