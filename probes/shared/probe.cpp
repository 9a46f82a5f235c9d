// Describes what the other probes find with `--path shared`.

#include "probes/core/view/contrast.hpp"
#include "probes/spread/spread.hpp"

namespace texprobe::shared {

namespace {

std::string shared_answer(const Findings& findings) {
  const Labels shared{key::path(Path::shared)};
  const std::string latency =
      sentence(pick(findings, quantity::l1_latency, shared), "The latency of shared memory",
               "A read of shared memory takes {}");
  const Picked all = pick(findings, spread::fetch_cost, shared);
  const Picked costs = alike(all, {key::spread.name});
  if (costs.size() < 2)
    return latency + plainly(all, "The time that a warp's read takes of the SM");
  const Contest contest{costs, Contest::Better::lower};
  return latency +
         fmt::format(
             "A warp's read takes {} of the SM's time{}. ", stated(contest.best()),
             contest.has_loser()
                 ? fmt::format(
                       ", and {} as long at a spread of {}, where its lanes meet in the banks",
                       contest.gap(), key::spread.of(contest.worst()))
                 : " at each spread that was tried");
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
