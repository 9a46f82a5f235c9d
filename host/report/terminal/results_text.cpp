#include "host/report/terminal/results_text.hpp"

#include <algorithm>
#include <set>

#include "host/report/comparison_text.hpp"
#include "probes/core/estimate/doubts.hpp"

namespace texprobe::report {
namespace {

/// A screenful.
constexpr std::size_t most_agreeing_rows = 24;

/// More estimates than this are listed in a table for each name, which needs fewer columns.
constexpr std::size_t most_mixed_estimates = 12;

void show_warnings(Terminal& terminal, const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) {
    // The first line has said already that figures are simulated or replayed.
    if (!is_about_origin(warning)) terminal.say(warning, "warning: ");
  }
}

void show_estimates(Terminal& terminal, Estimates estimates, bool all) {
  for (const auto& [name, study, estimator, view] : all_probes()) {
    if (all) break;
    for (const Sheet& sheet : take_sheets(view.pivots, estimates)) terminal.sheet(sheet);
  }
  if (estimates.empty()) return;
  for (const Sheet& sheet : estimates.size() > most_mixed_estimates
                                ? sheets_by_name(estimates)
                                : std::vector{estimates_sheet(estimates)})
    terminal.sheet(sheet);
}

void show_advice(Terminal& terminal, const Findings& findings) {
  std::vector<std::string> advice;
  for (const Probe& probe : all_probes())
    if (probe.view.recommendation != nullptr) advice.push_back(probe.view.recommendation(findings));
  std::erase(advice, "");
  if (!advice.empty()) terminal.heading("What to do");
  for (const std::string& one : advice) terminal.say(one, "  - ");
  const auto valued = std::ranges::count_if(findings.estimates,
                                            [](const Estimate& e) { return e.value != Value{}; });
  terminal.heading(fmt::format(
      "{} of {} estimates have a value. `analyze --all` shows them, and each probe's answer.",
      valued, findings.estimates.size()));
}

void show_summaries(Terminal& terminal, const Findings& findings) {
  Table answers{{"probe", "answer"}};
  for (const auto& [name, study, estimator, view] : all_probes()) {
    if (const std::string answer = view.answer(findings); !answer.empty())
      answers.push_back({std::string{name}, answer});
    if (const Sheet sheet = view.summary == nullptr ? Sheet{} : view.summary(findings);
        sheet.table.size() > 1)
      terminal.sheet(sheet);
  }
  if (answers.size() > 1) terminal.sheet({"", "Each probe's answer", answers});
}

std::string answer_to_show(const Recording& recording, const Findings& findings) {
  const auto opening_of = [&](const Probe& probe) {
    const View& view = probe.view;
    if (recording.study == "characterize") return view.gist == nullptr ? "" : view.gist(findings);
    return view.summary != nullptr || view.stands_alone ? view.answer(findings) : "";
  };
  const Probe* const own = own_probe(recording);
  std::string answer =
      own != nullptr ? own_answer(*own, findings) : joined(all_probes(), opening_of, "\n");
  for (const Probe& probe : all_probes())
    if (answer.empty()) answer = probe.view.answer(findings);
  return answer.empty() ? "These runs give no estimate." : answer;
}

/// Those of `estimates` that answer the question of `own`, and that its sheets do not show.
Estimates answers_of(const Probe& own, Estimates estimates) {
  // A sheet does not say why a value is missing, but each reason need be given only once.
  std::set<std::pair<std::string, std::string>> reasons;
  std::erase_if(estimates, [&](const Estimate& e) {
    return (!own.has(e) && !is_of_table(e)) ||
           (std::ranges::count(own.view.shown_in_sheets, e.name) > 0 &&
            (e.status == Status::ok || !reasons.emplace(e.name, e.reason).second));
  });
  return estimates;
}

}  // namespace

void show_answer(Terminal& terminal, const std::string& answer, const Source& source) {
  const std::string banner = banner_of(source);
  if (!banner.empty()) terminal.one_line(banner);
  for (const std::string& paragraph : split(answer, "\n")) terminal.say(paragraph);
  if (banner.empty())
    terminal.say("Measured on " + source.device + ", driver " + source.driver + ".");
}

void show_results(Terminal& terminal, const Results& results) {
  const Recording& recording = results.recording;
  const Findings& findings = results.findings;
  const Probe* const own = own_probe(recording);
  show_answer(terminal, answer_to_show(recording, findings), recording.source);
  terminal.say(recording.note, "Note: ");
  for (const Probe& probe : all_probes())
    for (const Sheet& sheet : sheets_of(probe, results)) terminal.sheet(sheet);
  if (results.in_full && recording.study == "characterize") show_summaries(terminal, findings);
  if (!results.in_full && recording.study == "characterize")
    show_advice(terminal, findings);
  else if (results.in_full || own == nullptr)
    show_estimates(terminal, findings.estimates, results.in_full);
  else if (!own->view.stands_alone)
    show_estimates(terminal, answers_of(*own, findings.estimates), false);
  show_warnings(terminal, findings.warnings);
}

void show_measurements(Terminal& terminal, const Results& results,
                       const std::vector<Sheet>& sheets) {
  show_answer(terminal, "", results.recording.source);
  terminal.say(results.recording.note, "Note: ");
  for (const Sheet& sheet : sheets) terminal.sheet(sheet);
  show_warnings(terminal, results.findings.warnings);
}

void show_comparison(Terminal& terminal, const Comparison& comparison, bool all) {
  if (const std::string banner = banner_of(comparison); !banner.empty()) terminal.one_line(banner);
  const Table agreeing = side_by_side(comparison, Likeness::agreeing);
  const Table undecided = side_by_side(comparison, Likeness::undecided);
  const bool listed = all || agreeing.size() + undecided.size() <= most_agreeing_rows;
  if (const auto verdict = curve_verdict(comparison)) terminal.say(verdict->sentence);
  terminal.say(verdict_text(comparison) + " " + scope_text(comparison) +
               (listed ? "" : " --all lists those that agree."));
  terminal.say(largest_difference_text(comparison));
  for (const std::string& method : methods_of(comparison)) terminal.heading(method);
  terminal.heading("");
  terminal.table(legend_of(comparison));
  if (!listed) terminal.sheet(summary_of(comparison));
  if (comparison.differences() > 0)
    terminal.sheet({"", "Differences, marked *", side_by_side(comparison, Likeness::differing)});
  if (listed && agreeing.size() > 1) terminal.sheet({"", "No difference", agreeing});
  if (const Table coarse = side_by_side(comparison, Likeness::coarse);
      coarse.size() > 1 && (listed || curve_verdict(comparison)))
    terminal.sheet({"", "Cannot tell", coarse});
  if (listed && undecided.size() > 1)
    terminal.sheet({"", "Not compared, for want of two values", undecided});
  show_warnings(terminal, warnings_of(comparison));
}

}  // namespace texprobe::report
