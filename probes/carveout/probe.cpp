// The size probe, beside each amount of shared memory.

#include "probes/core/view/contrast.hpp"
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
  const Picked sizes =
      alike(pick(findings, quantity::l1_capacity, subject_in(*shown)), {key::carveout.name});
  if (sizes.size() < 2) return plainly({shown}, "The size of L1");
  const auto beside = [](const Estimate* e) {
    return stated(*e) + " beside " + given_text(*e, key::carveout);
  };
  return fmt::format(
      "{}L1 holds {} of shared memory, and {}. ",
      sizes.back()->high < sizes.front()->low ? "Shared memory is taken from the cache. " : "",
      beside(sizes.front()), beside(sizes.back()));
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
