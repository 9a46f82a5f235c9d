// The size probe, beside each amount of shared memory.

#include "probes/line/line.hpp"
#include "probes/size/size.hpp"

namespace texprobe::carveout {

namespace {

void study_carveout(Campaign& campaign, const Axes& axes) {
  size::study().run(campaign, axes.with(setting::carveout,
                                        axes.of(setting::carveout, campaign.source().carveouts)));
}

std::string carveout_answer(const Findings& findings) {
  const Estimate* const shown = typical(pick(findings, quantity::l1_capacity));
  if (shown == nullptr) return "";
  return range_sentence(pick(findings, quantity::l1_capacity, subject_in(*shown)),
                        "The size of L1");
}

}  // namespace

Study study() {
  return {"How much does L1 hold beside each amount of shared memory?",
          "--path global",
          {setting::carveout},
          study_carveout,
          {Path::global, Path::tex1d}};
}

Estimator estimator() { return {{size::size_sweep, line::sparse_sweep}, {quantity::l1_capacity}}; }

View view() { return {"Capacity", carveout_answer}; }

}  // namespace texprobe::carveout
