#include "host/report/document/document.hpp"

namespace texprobe::report {
namespace {

/// A chart of more would be too long to read. The table has them all.
constexpr std::size_t most_charted = 200;

/// The command that makes the same comparison.
std::string command_of(const Comparison& comparison) {
  std::string command = "texprobe compare";
  for (const Compared& recording : comparison.recordings)
    command += " " + shell_word(recording.name);
  const auto& [margin, only, path] = comparison.options;
  if (!only.empty()) command += " --only " + shell_word(joined(only, {}, ","));
  if (margin) command += fmt::format(" --margin {:g}", 100 * *margin);
  if (path) command += " --path " + name_of(*path);
  return command;
}

/// A panel for each estimate that has numbers, the largest difference first.
Chart intervals_chart(const Comparison& comparison) {
  Chart chart{"comparison", {"recording", "value", "low", "high", "unit", "verdict"}};
  const std::string command = command_of(comparison);
  for (const Likeness likeness : {Likeness::differing, Likeness::coarse, Likeness::agreeing}) {
    for (const Comparison::Row* const row : rows_of(comparison, likeness)) {
      Panel panel{.label = fmt::format("{}: {} ({})", row->name, conditions_text(row->given),
                                       verdict_word(likeness)),
                  .command = command};
      for (std::size_t i = 0; i < row->cells.size(); ++i) {
        const std::optional<Estimate>& e = row->cells[i].estimate;
        if (!e || !std::holds_alternative<double>(e->value)) continue;
        panel.data.push_back({fmt::format("{}: {}", i + 1, short_name(comparison, i)), e->value,
                              e->low, e->high, e->unit,
                              &row->cells[i] == reference_of(*row)
                                  ? "reference"
                                  : verdict_word(likeness_of(comparison, *row, i))});
      }
      if (panel.data.size() > 1) chart.panels.push_back(std::move(panel));
    }
  }
  if (chart.panels.size() > most_charted) {
    chart.note = fmt::format(
        "The list has the first {} of {} estimates that are numbers, and the tables have them all.",
        most_charted, chart.panels.size());
    chart.panels.resize(most_charted);
  }
  return chart;
}

}  // namespace

Document describe(const Comparison& comparison) {
  Document document;
  document.title =
      comparison.recordings.size() == 2
          ? short_name(comparison, 0) + " and " + short_name(comparison, 1) + " compared"
          : fmt::format("{} recordings compared", comparison.recordings.size());
  document.subtitle =
      "By texprobe. Figures in brackets are 95% intervals, and * marks a difference.";
  std::vector<std::string> kinds;
  for (const Compared& recording : comparison.recordings)
    find_or_add(kinds, name_of(recording.source.kind));
  document.kind = joined(kinds, {}, " and ");
  document.banner = banner_of(comparison);
  document.warnings = warnings_of(comparison);
  const bool narrowed = comparison.options.margin || !comparison.options.only.empty();
  std::string headline = narrowed ? "Not within these limits" : "No";
  if (!rows_of(comparison, Likeness::coarse).empty())
    headline = rows_of(comparison, Likeness::agreeing).empty()
                   ? "Cannot tell"
                   : headline + ", as far as the intervals tell";
  Answer answer{
      "Do they differ?",
      comparison.differences() == 0 ? headline : "Yes",
      {largest_difference_text(comparison), verdict_text(comparison), scope_text(comparison)},
      legend_of(comparison)};
  if (const auto verdict = curve_verdict(comparison)) {
    answer.question = "Is this card like the published one?";
    answer.headline = verdict->headline + (narrowed ? ", within these limits" : "");
    answer.sentences.insert(answer.sentences.begin(), verdict->sentence);
  }
  append(answer.sentences, methods_of(comparison));
  std::erase(answer.sentences, "");
  document.answers.push_back(answer);

  Section section{"estimates", "Estimates"};
  if (Chart chart = intervals_chart(comparison); !chart.panels.empty())
    section.charts.push_back(std::move(chart));
  for (const auto& [likeness, words] :
       {std::pair{Likeness::differing, "Different, the largest difference first"},
        {Likeness::agreeing, "No difference"},
        {Likeness::coarse, "Cannot tell, since the intervals are too wide"},
        {Likeness::undecided, "Not compared, for want of two values"}}) {
    const Table table = side_by_side(comparison, likeness);
    if (table.size() > 1)
      (likeness == Likeness::differing ? section.sheets : section.listings)
          .push_back({"", fmt::format("{}: {}", words, table.size() - 1), table, {}});
  }
  document.sections = {{"summary", "By topic", {}, {}, {summary_of(comparison)}},
                       section,
                       method_section({"intervals", "comparison"})};
  return document;
}

}  // namespace texprobe::report
