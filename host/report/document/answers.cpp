#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "parts.hpp"
#include "phrases.hpp"
#include "texprobe/units.hpp"

namespace texprobe::report {
namespace {

/// "On tex1d, 4-byte texels, " as the start of a sentence.
std::string opening(const Estimate& estimate) {
  const std::string path = given_text(estimate, "path");
  if (path.empty()) return "By this curve, ";
  return fmt::format("Through {} with {}-byte texels, ", path,
                     number_of(label(estimate.given, "texel_bytes")));
}

Answer size_answer(const Findings& findings) {
  Answer answer{"How big is the texture cache?", "", {}, {}};
  if (const Estimate* const l1 = typical(pick(findings, "l1.capacity"))) {
    const std::string carveout = given_text(*l1, "carveout_bytes");
    answer.headline = brief(*l1);
    answer.sentences.push_back(
        opening(*l1) + "L1's capacity is " + stated(*l1) +
        (carveout.empty() ? "" : ", beside " + carveout + " of shared memory") + ".");
    const Picked peers =
        pick_ok(findings, "l1.capacity", {{"carveout_bytes", label(l1->given, "carveout_bytes")}});
    if (peers.size() > 1) {
      const auto [least, most] = std::ranges::minmax(peers, {}, &Estimate::value);
      answer.sentences.push_back(
          fmt::format("Over {} combinations of path and texel size it is {}{}.", peers.size(),
                      brief(*least), least->value == most->value ? "" : " to " + brief(*most)));
    }
  }
  if (const Estimate* const l2 = typical(pick(findings, "l2.capacity"))) {
    const std::uint64_t nominal = findings.source.l2_bytes;
    answer.sentences.push_back(
        "The L2 that one SM reaches at its best speed is " + stated(*l2) +
        (nominal == 0 ? "" : "; the nominal L2 is " + format_bytes(nominal)) + ".");
  }
  return answer;
}

Answer window_answer(const Findings& findings) {
  Answer answer{"How wide is the locality window?", "", {}, {}};
  Picked windows = pick(findings, "locality.window");
  if (windows.empty()) return answer;
  // L2 and 32 warps are where most kernels run.
  const auto remoteness = [](const Estimate* e) {
    return std::pair{given_text(*e, "level") != "l2",
                     std::abs(number_of(label(e->given, "warps")) - 32)};
  };
  const auto nearest = remoteness(std::ranges::min(windows, {}, remoteness));
  std::erase_if(windows, [&](const Estimate* e) { return remoteness(e) != nearest; });
  const Estimate& shown = *typical(windows);
  Labels like = shown.given;
  std::erase_if(like,
                [](const auto& given) { return given.first == "path" || given.first == "axis"; });

  answer.table = {{"path", "along x", "along y", "along z"}};
  std::vector<std::string> paths;
  for (const Estimate* const window : pick(findings, "locality.window", like)) {
    const std::size_t row = 1 + enlist(paths, given_text(*window, "path"));
    if (row == answer.table.size()) answer.table.push_back({paths.back(), "", "", ""});
    const std::string interval = window->status == Status::ok ? interval_text(*window) : "";
    answer.table[row].at(1 + index_of(from_name<Axis>(given_text(*window, "axis")))) =
        brief(*window) + (interval.empty() ? "" : " (" + interval + ")");
  }
  answer.sentences.push_back(fmt::format(
      "A warp's lanes can spread over this many {}-byte texels before a fetch costs {} times a "
      "contiguous one, with {} warps reading from {}.",
      number_of(label(like, "texel_bytes")),
      shown.details.empty() ? "several" : value_text(label(shown.details, "tolerance"), ""),
      given_text(shown, "warps"), level_text(given_text(shown, "level"))));
  if (shown.value == Value{})
    answer.sentences.push_back(opening(shown) + "it is " + stated(shown) + ".");
  return answer;
}

Answer latency_answer(const Findings& findings) {
  Answer answer{"What do a hit and a miss cost?", "", {}, {}};
  if (const Estimate* const hit = typical(pick(findings, "l1.latency"))) {
    std::string sentence = opening(*hit) + "a hit's latency is " + stated(*hit) + ".";
    if (hit->status == Status::ok)
      answer.headline = fmt::format("hit {:.0f}", number_of(hit->value));
    for (const std::string level : {"l2", "dram"}) {
      const Estimate* const miss = typical(pick(findings, level + ".latency", hit->given));
      if (miss == nullptr) continue;
      sentence += " From " + level_text(level) + " it is " + stated(*miss) + ".";
      if (!answer.headline.empty() && miss->status == Status::ok)
        answer.headline += fmt::format(", {} {:.0f}", level_text(level), number_of(miss->value));
    }
    if (!answer.headline.empty()) answer.headline += " cycles";
    answer.sentences.push_back(sentence);
    const Estimate* const load = ok_estimate(findings, "l1.latency", {{"path", "global"}});
    if (load != nullptr && load != hit)
      answer.sentences.push_back("A global load that hits takes " + stated(*load) + ".");
  }
  const Picked streams = pick_ok(findings, "bandwidth.read", {{"level", "dram"}});
  if (!streams.empty()) {
    const std::uint32_t nominal = findings.source.peak_dram_gb_s;
    answer.sentences.push_back(
        "The fastest read from DRAM runs at " +
        stated(*std::ranges::max(streams, {}, &Estimate::value)) +
        (nominal == 0 ? "" : fmt::format("; the nominal peak is {} GB/s", nominal)) + ".");
  }
  return answer;
}

Answer advice_answer(const Estimate* best) {
  Answer answer{
      "Which path is fastest for " + given_text(*best, "pattern") + "?", brief(*best), {}, {}};
  if (best->status != Status::ok) answer.sentences.push_back("It is " + stated(*best) + ".");
  if (number_of(label(best->details, "tied")) > 1)
    answer.sentences.emplace_back("These tie: their intervals meet.");
  if (const Value why = label(best->details, "why"); why != Value{})
    answer.sentences.push_back(value_text(why, ""));
  return answer;
}

}  // namespace

std::vector<Answer> answers_from(const Evidence& evidence) {
  const Findings& findings = evidence.findings;
  std::vector<Answer> answers;
  // The rest of what `advise` measures is only there to explain its ranking.
  if (evidence.recording.study != "advise")
    answers = {size_answer(findings), latency_answer(findings), window_answer(findings),
               recommendations_from(findings)};
  std::ranges::transform(pick(findings, "advise.best"), std::back_inserter(answers), advice_answer);
  std::erase_if(answers, [](const Answer& a) { return a.sentences.empty() && a.headline.empty(); });
  return answers;
}

}  // namespace texprobe::report
