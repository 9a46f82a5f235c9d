#include "views/view.hpp"

namespace texprobe::report {
namespace {

/// A share whose interval is wider than this would mislead without it.
constexpr double rough_share = 0.05;

/// What pads the image of `conflicts` best, and what came of it.
std::string cure_for(const Estimate& conflicts, const Findings& findings) {
  const Picked cures = pick_ok(findings, quantity::l1_padded_miss_share, conflicts.given);
  if (cures.empty()) {
    return pick_ok(findings, quantity::l1_sets, subject_in(conflicts)).empty()
               ? "No padding was tried, because the sets are undetermined. "
               : "No padding was found for its commonest step; try a wider image with --size. ";
  }
  const Estimate& cure = *cures.front();
  const Estimate& plain = *pick(findings, quantity::l1_miss_share, conflicts.given).front();
  const bool helps = number_in(cure.high) < number_in(plain.low);
  return fmt::format(
      "With {} texels of padding after every {}{}, {} miss{}. ", key::padding.of(cure),
      key::period.of(cure),
      axes_of(key::path.of(cure)) == 1 ? "" : " along " + given_text(cure, key::axis), brief(cure),
      helps ? " in place of " + brief(plain) : " all the same");
}

std::string trace_answer(const Findings& findings) {
  const Picked shares = pick(findings, quantity::l1_miss_share);
  const Estimate* const share = typical(shares);
  const bool rough =
      share != nullptr && number_in(share->high) - number_in(share->low) > rough_share;
  return sentence(shares, "The share of misses",
                  "Of the trace's fetches, {}" + (rough ? " (" + interval_text(*share) + ")" : "") +
                      " miss L1") +
         conflicts_sentence(findings);
}

void list_fetches(Terminal& terminal, const Results& results) {
  if (!results.findings.estimates.empty()) return;
  Table table;
  std::size_t run = SIZE_MAX;
  const auto flush = [&] {
    if (table.empty()) return;
    const Run& of = results.recording.runs[run];
    Labels given{key::path(of.experiment.path), key::texel_bytes(of.experiment.texel_bytes),
                 key::carveout(of.measurement.carveout_bytes)};
    if (of.experiment.padding != 0) given.push_back(key::padding(of.experiment.padding));
    terminal.sheet({"", "Each fetch, with " + conditions_text(given), table});
  };
  for (const ListedFetch& fetch : traced_fetches(results.recording)) {
    if (fetch.run != run) {
      flush();
      table = {{"fetch", "x", "y", "z", "cycles"}};
      run = fetch.run;
    }
    const auto along = [&](std::size_t axis) {
      return axis < axes_of(results.recording.runs[run].experiment.path)
                 ? std::to_string(fetch.texel[axis])
                 : "";
    };
    table.push_back({std::to_string(fetch.number), along(0), along(1), along(2),
                     fmt::format("{:.0f}", fetch.cycles)});
  }
  flush();
}

}  // namespace

std::string conflicts_sentence(const Findings& findings) {
  std::string text;
  for (const Estimate* const conflicts : pick_ok(findings, quantity::l1_conflict_share)) {
    if (number_in(conflicts->value) < notable_conflicts) continue;
    text += fmt::format(
        "On {}, set conflicts make {} of one lane's fetches miss: their lines crowd into too few "
        "sets. {}",
        conditions_text(conflicts->given), brief(*conflicts), cure_for(*conflicts, findings));
  }
  return text;
}

View view_of(Parts<Probe::trace> /*parts*/) {
  return {.section = "Your trace",
          .answer = trace_answer,
          .plot = list_fetches,
          .raw = View::Raw::plot};
}

}  // namespace texprobe::report
