#include "results_text.hpp"

#include <algorithm>

#include "views/view.hpp"

namespace texprobe::report {
namespace {

/// A screenful.
constexpr std::size_t most_agreeing_rows = 24;

/// More estimates than this are listed in a table for each name, which needs fewer columns.
constexpr std::size_t most_mixed_estimates = 12;

void show_warnings(Terminal& terminal, const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) {
    // The first line has said already that figures are simulated or replayed.
    if (!warning.starts_with("these figures are ")) terminal.say(warning, "warning: ");
  }
}

void show_estimates(Terminal& terminal, Estimates estimates, bool all) {
  for (const View& view : all_views()) {
    if (all) break;
    for (const Sheet& sheet : take_sheets(view.pivots, estimates)) terminal.sheet(sheet);
  }
  if (estimates.empty()) return;
  for (const Sheet& sheet : estimates.size() > most_mixed_estimates
                                ? sheets_by_name(estimates)
                                : std::vector{estimates_sheet(estimates)})
    terminal.sheet(sheet);
}

void show_summary(Terminal& terminal, const Findings& findings) {
  Table others{{"probe", "answer"}};
  for (const View& view : all_views()) {
    if (view.summary == nullptr) {
      if (const std::string answer = view.answer(findings); !answer.empty())
        others.push_back({std::string{view.name}, answer});
      continue;
    }
    const Sheet sheet = view.summary(findings);
    if (sheet.table.size() > 1) terminal.sheet(sheet);
  }
  if (others.size() > 1) terminal.sheet({"", "The other probes", others});
  const std::string tally = joined(all_of<Status>(), [&](Status status) {
    const auto count = std::ranges::count(findings.estimates, status, &Estimate::status);
    return count == 0 ? "" : fmt::format("{} {}", count, name_of(status));
  });
  terminal.heading(
      fmt::format("{} estimates: {}. `analyze --all` lists them with intervals and reasons.",
                  findings.estimates.size(), tally));
}

}  // namespace

void show_answer(Terminal& terminal, const std::string& answer, const Source& source) {
  const std::string banner = banner_of(source);
  if (!banner.empty()) terminal.one_line(banner);
  for (const std::string& paragraph : split(answer, "\n")) terminal.say(paragraph);
  if (banner.empty())
    terminal.say("Measured on " + source.device + ", driver " + source.driver + ".");
}

void show_results(Terminal& terminal, const Results& results, bool all) {
  const Recording& recording = results.recording;
  const Findings& findings = results.findings;
  const View* const own = recording.runs.empty() ? nullptr : find_view(recording.study);
  if (own != nullptr && recording.source.sealed) {
    show_raw(terminal, results);
    return;
  }
  terminal.lists_all = all;
  const bool summarized = !all && recording.study == "characterize";
  std::string answer = own == nullptr ? "" : own->answer(findings);
  for (const View& view : all_views())
    if (own == nullptr && (view.summary != nullptr || view.name == "advise"))
      answer += view.answer(findings) + "\n";
  for (const View& view : all_views())
    if (own != nullptr && view.table) answer += view.answer(findings);
  answer += plateaus_sentence(findings);
  for (const View& view : all_views())
    if (answer.find_first_not_of('\n') == std::string::npos) answer = view.answer(findings);
  show_answer(terminal, answer.empty() ? "These runs give no estimate." : answer, recording.source);
  terminal.say(recording.note, "Note: ");
  if (!recording.curve.empty()) plot_imported_curve(terminal, results);
  if (own != nullptr && own->plot != nullptr) own->plot(terminal, results);
  if (own == nullptr) find_view("advise")->plot(terminal, results);

  Estimates listed = findings.estimates;
  std::erase_if(listed, [&](const Estimate& e) {
    return !all && own != nullptr && !own->has(e) && !is_of_table(e);
  });
  if (!all && own != nullptr)
    std::erase_if(listed, [&](const Estimate& e) {
      return e.name == own->plotted && e.status == Status::ok;
    });
  if (summarized)
    show_summary(terminal, findings);
  else if (all || recording.study != "advise")
    show_estimates(terminal, listed, all);
  show_warnings(terminal, findings.warnings);
}

void show_raw(Terminal& terminal, Results results) {
  results.findings.estimates.clear();
  const View& view = *find_view(results.recording.study);
  const bool custom = std::ranges::count(results.recording.runs, Sweep::custom, &Run::sweep) > 0;
  show_answer(terminal, "", results.recording.source);
  terminal.say(results.recording.note, "Note: ");
  if (!custom && view.raw != View::Raw::table) view.plot(terminal, results);
  if (view.raw != View::Raw::plot)
    list_runs(terminal, results, custom ? std::vector{Sweep::custom} : view.estimator.sweeps);
  if (view.raw_note != nullptr && !custom) terminal.heading(view.raw_note);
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
  for (const std::string& method : methods_of(comparison)) terminal.heading(method);
  terminal.heading("");
  terminal.table(legend_of(comparison));
  if (!listed) terminal.sheet(summary_of(comparison));
  if (comparison.differences() > 0)
    terminal.sheet({"", "Differences, marked *", side_by_side(comparison, Likeness::differing)});
  if (listed && agreeing.size() > 1) terminal.sheet({"", "No difference", agreeing});
  if (const Table coarse = side_by_side(comparison, Likeness::coarse); coarse.size() > 1)
    terminal.sheet({"", "Too coarse to tell", coarse});
  if (listed && undecided.size() > 1)
    terminal.sheet({"", "Not compared, for want of two values", undecided});
  show_warnings(terminal, warnings_of(comparison));
}

}  // namespace texprobe::report
