#include "views/view.hpp"

namespace texprobe::report {
namespace {

constexpr auto tables_section = "Constant and shared memory";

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

std::string shared_answer(const Findings& findings) {
  const Labels shared{key::path(Path::shared)};
  return sentence(pick(findings, quantity::l1_latency, shared), "The latency of shared memory",
                  "A read of shared memory takes {}") +
         range_sentence(pick(findings, quantity::fetch_cost, shared),
                        "As lanes meet in its banks, the SM's cost for a warp's read");
}

}  // namespace

std::vector<View> table_views() {
  return {{.section = tables_section,
           .answer = constant_answer,
           .note = "On constant, l1 and l2 name the two caches that constant memory has to itself. "
                   "Repeat with texprobe probe size --path constant.",
           .table = Path::constant,
           .name = "constant"},
          {.section = tables_section,
           .answer = shared_answer,
           .pivots = {{quantity::fetch_cost,
                       "the SM's cycles for each warp-wide read",
                       key::spread.name,
                       {key::path(Path::shared)}},
                      {quantity::fetch_latency,
                       "the cycles for which a warp waits",
                       key::spread.name,
                       {key::path(Path::shared)}}},
           .note = "On shared, neighbouring lanes read words that are a 32nd of the spread apart. "
                   "Repeat with texprobe probe spread --path shared.",
           .table = Path::shared,
           .name = "shared"}};
}

}  // namespace texprobe::report
