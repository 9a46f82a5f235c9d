#include <algorithm>

#include "document.hpp"
#include "study.hpp"
#include "views/view.hpp"

namespace texprobe::report {
namespace {

/// In the order of the answers with which a characterization opens.
constexpr std::array<std::string_view, 3> probes_with_usual_answers{"size", "latency", "spread"};

/// "On tex1d, 4-byte texels, " as the start of a sentence.
std::string opening(const Estimate& estimate) {
  if (!key::path.is_in(estimate)) return "By this curve, ";
  return fmt::format("Through {} with {}-byte texels, ", given_text(estimate, key::path),
                     key::texel_bytes.of(estimate));
}

Answer size_answer(const Findings& findings) {
  // Another tool's curve may be of any kind of load, and of any level.
  Answer answer{findings.source.kind == SourceKind::imported ? "Which levels does the curve show?"
                                                             : "How big is the texture cache?"};
  if (const std::string steps = plateaus_sentence(findings); !steps.empty())
    answer.sentences.push_back(steps);
  if (const Estimate* const l1 = typical(pick(findings, quantity::l1_capacity))) {
    const std::string carveout = given_text(*l1, key::carveout);
    answer.headline = brief(*l1);
    answer.sentences.push_back(
        opening(*l1) + "L1's capacity is " + stated_with_interval(*l1) +
        (carveout.empty() ? "" : ", beside " + carveout + " of shared memory") + ".");
    const Picked peers = pick_ok(findings, quantity::l1_capacity,
                                 {{key::carveout.name, label(l1->given, key::carveout.name)}});
    if (peers.size() > 1) {
      const auto [least, most] = std::ranges::minmax(peers, {}, &Estimate::value);
      answer.sentences.push_back(
          fmt::format("Over {} combinations of path and texel size it is {}{}.", peers.size(),
                      brief(*least), least->value == most->value ? "" : " to " + brief(*most)));
    }
    if (findings.source.kind == SourceKind::measured && l1->status == Status::ok)
      answer.sentences.emplace_back(
          "A data sheet gives more, since it counts all of the memory that L1 and shared memory "
          "divide between them, and not what a walk can keep.");
  }
  if (const Estimate* const l2 = typical(pick(findings, quantity::l2_capacity))) {
    const std::uint64_t nominal = findings.source.l2_bytes;
    answer.sentences.push_back(
        "The L2 that one SM reaches at its best speed is " + stated_with_interval(*l2) +
        (nominal == 0 ? "" : "; the nominal L2 is " + format_bytes(nominal)) + ".");
    if (findings.source.kind == SourceKind::measured && l2->status == Status::ok &&
        std::abs(number_in(l2->value) - (0.5 * static_cast<double>(nominal))) <
            0.15 * static_cast<double>(nominal))
      answer.sentences.emplace_back(
          "About half is what to expect of an L2 that is built in two halves: an SM is close to "
          "only one, and reaches the other more slowly.");
  }
  return answer;
}

Answer window_answer(const Findings& findings) {
  Answer answer{"How wide is the locality window?"};
  const Picked windows = pick(findings, quantity::locality_window);
  if (windows.empty()) return answer;
  const Estimate& shown = *typical(windows, usual_occupancy());
  Labels like = shown.given;
  std::erase_if(like, [](const auto& given) {
    return given.first == key::path.name || given.first == key::axis.name;
  });

  answer.table = {{"path", "along x", "along y", "along z"}};
  std::vector<std::string> paths;
  for (const Estimate* const window : pick(findings, quantity::locality_window, like)) {
    const std::size_t row = 1 + find_or_add(paths, given_text(*window, key::path));
    if (row == answer.table.size()) answer.table.push_back({paths.back(), "", "", ""});
    const std::string interval = window->status == Status::ok ? interval_text(*window) : "";
    answer.table[row].at(1 + index_of(key::axis.of(*window))) =
        brief(*window) + (interval.empty() ? "" : " (" + interval + ")");
  }
  answer.sentences.push_back(fmt::format(
      "A warp's lanes can spread over this many {}-byte texels before a fetch costs {} times a "
      "contiguous one, with {} reading from {}.",
      key::texel_bytes.of(shown),
      shown.details.empty() ? "several" : value_text(label(shown.details, "tolerance")),
      conditions_text({key::warps(key::warps.of(shown))}), level_text(key::level.of(shown))));
  if (const Estimate* const misaligned =
          typical(pick(findings, quantity::locality_offset_window, shown.given))) {
    answer.sentences.push_back(fmt::format(
        "Each warp starts at a multiple of its spread. With offset {}, the window of {} along {} "
        "is {}.",
        given_text(*misaligned, key::offset), given_text(shown, key::path),
        given_text(shown, key::axis), stated_with_interval(*misaligned)));
  }
  const Labels placed{key::footprint(key::footprint.of(shown)),
                      key::carveout(key::carveout.of(shown))};
  if (pick(findings, quantity::locality_window, {key::level(key::level.of(shown))}) !=
      pick(findings, quantity::locality_window,
           {key::level(key::level.of(shown)), placed[0], placed[1]}))
    answer.sentences.push_back("These are for " + conditions_text(placed) + ".");
  if (shown.value == Value{})
    answer.sentences.push_back(opening(shown) + "it is " + stated_with_interval(shown) + ".");
  return answer;
}

Answer latency_answer(const Findings& findings) {
  Answer answer{"What do a hit and a miss cost?"};
  if (const Estimate* const hit = typical(pick(findings, quantity::l1_latency))) {
    std::string sentence = opening(*hit) + "a hit's latency is " + stated_with_interval(*hit) + ".";
    if (hit->status == Status::ok) answer.headline = "hit " + brief(*hit);
    for (const auto& [level, latency] :
         {std::pair{Level::l2, quantity::l2_latency}, {Level::dram, quantity::dram_latency}}) {
      const Estimate* const miss = typical(pick(findings, latency, hit->given));
      if (miss == nullptr) continue;
      sentence += " From " + level_text(level) + " it is " + stated_with_interval(*miss) + ".";
      if (!answer.headline.empty() && miss->status == Status::ok)
        answer.headline += ", " + level_text(level) + " " + brief(*miss);
    }
    if (!answer.headline.empty()) answer.headline += " cycles";
    answer.sentences.push_back(sentence);
    if (const std::string range = sm_range_sentence(findings); !range.empty()) {
      answer.sentences.push_back("These times are those of one SM. " + range);
    } else if (findings.source.kind == SourceKind::measured &&
               ok_estimate(findings, quantity::l2_latency, hit->given) != nullptr) {
      answer.sentences.emplace_back(
          "These times and their intervals are those of one SM. Another SM may lie nearer to L2, "
          "or farther from it; texprobe probe l2 shows how much.");
    }
    const Estimate* const load =
        ok_estimate(findings, quantity::l1_latency, {key::path(Path::global)});
    if (load != nullptr && load != hit)
      answer.sentences.push_back("A global load that hits takes " + stated_with_interval(*load) +
                                 ".");
  }
  const Picked streams = pick_ok(findings, quantity::bandwidth_read, {key::level(Level::dram)});
  if (!streams.empty()) {
    const std::uint32_t nominal = findings.source.peak_dram_gb_s;
    answer.sentences.push_back(
        "The fastest read from DRAM runs at " +
        stated_with_interval(*std::ranges::max(streams, {}, &Estimate::value)) +
        (nominal == 0 ? "" : fmt::format("; the nominal peak is {} GB/s", nominal)) + ".");
  }
  return answer;
}

Answer advice_answer(const Estimate* best) {
  Answer answer{
      "Which variant of " +
          (key::pattern.of(*best) == Kernel::source ? "the kernel"
                                                    : given_text(*best, key::pattern)) +
          " should I use?",
      best->status == Status::ok ? value_text(label(best->details, "variant")) : brief(*best)};
  if (best->status != Status::ok)
    answer.sentences.push_back("It is " + stated_with_interval(*best) + ".");
  else
    answer.sentences.push_back("A pass takes " + value_text(label(best->details, "time_us")) +
                               " us.");
  if (const Value why = label(best->details, "why"); why != Value{})
    answer.sentences.push_back(value_text(why));
  return answer;
}

}  // namespace

std::vector<Answer> answers_from(const Results& results) {
  const Findings& findings = results.findings;
  std::vector<Answer> answers;
  // The rest of what `advise` measures is only there to explain its ranking.
  if (results.recording.study != "advise")
    answers = {size_answer(findings), latency_answer(findings), window_answer(findings),
               recommendations_from(findings)};
  if (const studies::Study* const own = studies::find_study(results.recording.study)) {
    // A single probe opens with its own answer.
    const auto usual =
        std::ranges::find(probes_with_usual_answers, own->name) - probes_with_usual_answers.begin();
    if (usual < std::ssize(probes_with_usual_answers))
      std::rotate(answers.begin(), answers.begin() + usual, answers.begin() + usual + 1);
    else if (const std::string text = find_view(own->name)->answer(findings); !text.empty())
      answers.insert(answers.begin(), Answer{std::string{own->question}, "", {text}});
  }
  const std::string tables =
      joined(table_views(), [&](const View& view) { return view.answer(findings); }, "");
  answers.push_back({"What do constant and shared memory offer?"});
  if (!tables.empty()) answers.back().sentences = {tables};
  std::ranges::transform(pick(findings, quantity::advise_best), std::back_inserter(answers),
                         advice_answer);
  std::erase_if(answers, [](const Answer& a) { return a.sentences.empty() && a.headline.empty(); });
  return answers;
}

}  // namespace texprobe::report
