#include "probes/sets/sets.hpp"
#include "probes/trace/trace.hpp"

namespace texprobe::trace {
namespace {

/// A share whose interval is wider than this would mislead without it.
constexpr double rough_share = 0.05;

/// What pads the image of `conflicts` best, and what came of it.
std::string cure_for(const Estimate& conflicts, const Findings& findings) {
  const Picked cures = pick_ok(findings, l1_padded_miss_share, conflicts.given);
  if (cures.empty()) {
    return pick_ok(findings, sets::l1_sets, subject_in(conflicts)).empty()
               ? "No padding was tried, because the sets are undetermined. "
               : "No padding was found for its commonest step; try a wider image with --size. ";
  }
  const Estimate& cure = *cures.front();
  const Estimate& plain = *pick(findings, l1_miss_share, conflicts.given).front();
  const bool helps = number_in(cure.high) < number_in(plain.low);
  return fmt::format(
      "With {} texels of padding after every {}{}, {} miss{}. ", padding_key.of(cure),
      period_key.of(cure),
      axes_of(key::path.of(cure)) == 1 ? "" : " along " + given_text(cure, key::axis), brief(cure),
      helps ? " in place of " + brief(plain) : " all the same");
}

std::string trace_answer(const Findings& findings) {
  const Picked shares = pick(findings, l1_miss_share);
  const Estimate* const share = typical(shares);
  const bool rough =
      share != nullptr && number_in(share->high) - number_in(share->low) > rough_share;
  return sentence(shares, "The share of misses",
                  "Of the trace's fetches, {}" + (rough ? " (" + interval_text(*share) + ")" : "") +
                      " miss L1") +
         conflicts_sentence(findings);
}

std::vector<Sheet> each_fetch(const Results& results) {
  std::vector<Sheet> sheets;
  std::size_t last_run = SIZE_MAX;
  for (const ListedFetch& fetch : traced_fetches(results.recording)) {
    const Run& run = results.recording.runs[fetch.run];
    if (std::exchange(last_run, fetch.run) != fetch.run) {
      Labels given = labels_of(subject_of(run));
      given.push_back(key::carveout(run.measurement.carveout_bytes));
      if (run.chase().padding != 0) given.push_back(padding_key(run.chase().padding));
      sheets.push_back(
          {"", "Each fetch, with " + conditions_text(given), {{"fetch", "x", "y", "z", "cycles"}}});
    }
    const auto along = [&](std::size_t axis) {
      return axis < axes_of(run.experiment->path) ? std::to_string(fetch.texel[axis]) : "";
    };
    sheets.back().table.push_back({std::to_string(fetch.number), along(0), along(1), along(2),
                                   fmt::format("{:.0f}", fetch.cycles)});
  }
  return sheets;
}

std::string fetches_to_csv(const Recording& recording) {
  std::string text = "index,kind,path,texel_bytes,carveout_bytes,padding,fetch,x,y,z,cycles,miss\n";
  for (const ListedFetch& fetch : traced_fetches(recording)) {
    const Run& run = recording.runs[fetch.run];
    const Chase& e = run.chase();
    text += fmt::format("{},{},{},{},{},{},{},{},{},{},{},{}\n", fetch.run,
                        origin_of(recording.source), name_of(e.path), e.texel_bytes,
                        run.measurement.carveout_bytes, e.padding, fetch.number, fetch.texel[0],
                        fetch.texel[1], fetch.texel[2], fmt::format("{:.6g}", fetch.cycles),
                        fetch.missed ? std::to_string(*fetch.missed ? 1 : 0) : "");
  }
  return text;
}

}  // namespace

std::string conflicts_sentence(const Findings& findings) {
  std::string text;
  for (const Estimate* const conflicts : pick_ok(findings, l1_conflict_share)) {
    if (number_in(conflicts->value) < notable_conflicts) continue;
    text += fmt::format(
        "On {}, set conflicts make {} of one lane's fetches miss: their lines crowd into too few "
        "sets. {}",
        conditions_text(conflicts->given), brief(*conflicts), cure_for(*conflicts, findings));
  }
  return text;
}

View view() {
  return {.section = "Your trace",
          .answer = trace_answer,
          .measurements = each_fetch,
          .csv = fetches_to_csv};
}

}  // namespace texprobe::trace
