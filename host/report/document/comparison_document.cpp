#include <fmt/format.h>

#include <algorithm>

#include "comparison_text.hpp"
#include "parts.hpp"
#include "phrases.hpp"

namespace texprobe::report {
namespace {

/// A chart of more would be too long to read. The table has them all.
constexpr std::size_t most_charted = 200;

/// A view for each estimate that has numbers, those that differ first.
Figure intervals_figure(const Comparison& comparison) {
  Figure figure{"comparison", {}};
  std::string command = "texprobe compare";
  for (const Compared& recording : comparison.recordings)
    command += " " + shell_word(recording.name);
  for (const bool differs : {true, false}) {
    for (const Comparison::Row& row : comparison.rows) {
      if (row.differs() != differs || figure.views.size() == most_charted) continue;
      View view{row.name + ": " + conditions_text(row.given) + (differs ? " (differs)" : ""),
                command,
                {},
                {}};
      for (std::size_t i = 0; i < row.cells.size(); ++i) {
        const std::optional<Estimate>& e = row.cells[i].estimate;
        if (!e || !std::holds_alternative<double>(e->value)) continue;
        view.data.push_back({fmt::format("{}: {}", i + 1, comparison.recordings[i].name), e->value,
                             e->low, e->high == Value{} ? e->value : e->high, e->unit,
                             row.cells[i].differs ? "differs" : "agrees"});
      }
      if (view.data.size() > 1) figure.views.push_back(std::move(view));
    }
  }
  return figure;
}

}  // namespace

Document describe(const Comparison& comparison) {
  Document document;
  document.title = fmt::format("{} recordings compared", comparison.recordings.size());
  document.subtitle =
      "By texprobe. Figures in brackets are 95% intervals, and * marks a difference.";
  std::vector<std::string> kinds;
  for (const Compared& recording : comparison.recordings)
    enlist(kinds, name_of(recording.source.kind));
  for (const std::string& kind : kinds) {
    document.kind += (document.kind.empty() ? "" : " and ") + kind;
    if (kind != name_of(SourceKind::measured))
      document.banner +=
          (document.banner.empty() ? "Includes " : " and ") + level_text(kind) + " data";
  }
  document.warnings = warnings_of(comparison);
  document.answers.push_back({"Do they differ?",
                              comparison.differences() == 0 ? "No" : "Yes",
                              {verdict_text(comparison)},
                              legend_of(comparison)});

  Section section{"estimates", "Estimates", {}, {}, {}, {}};
  if (Figure figure = intervals_figure(comparison); !figure.views.empty())
    section.figures.push_back(std::move(figure));
  for (const bool differing : {true, false}) {
    const Table table = side_by_side(comparison, differing);
    if (table.size() > 1)
      (differing ? section.sheets : section.listings)
          .push_back({"",
                      fmt::format("{} that {}", table.size() - 1,
                                  differing ? "differ" : "show no difference"),
                      table,
                      {}});
  }
  document.sections = {section, method_section({"intervals", "comparison"})};
  return document;
}

}  // namespace texprobe::report
