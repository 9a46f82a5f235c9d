// Describes what the other probes find with `--path shared`.

#include "probes/spread/spread.hpp"

namespace texprobe::shared {

namespace {

std::string shared_answer(const Findings& findings) {
  const Labels shared{key::path(Path::shared)};
  return sentence(pick(findings, quantity::l1_latency, shared), "The latency of shared memory",
                  "A read of shared memory takes {}") +
         range_sentence(pick(findings, spread::fetch_cost, shared),
                        "As lanes meet in its banks, the SM's cost for a warp's read");
}

}  // namespace

Study study() { return {}; }

Estimator estimator() { return {}; }

View view() {
  const Labels shared{key::path(Path::shared)};
  return {.section = "Constant and shared memory",
          .answer = shared_answer,
          .pivots = {{spread::fetch_cost, "the SM's cycles for each warp-wide read",
                      key::spread.name, shared},
                     {spread::fetch_latency, "the cycles for which a warp waits", key::spread.name,
                      shared}},
          .note =
              "On shared, neighbouring lanes read words that are a 32nd of the spread apart. "
              "Repeat with texprobe probe spread --path shared.",
          .table = Path::shared};
}

}  // namespace texprobe::shared
