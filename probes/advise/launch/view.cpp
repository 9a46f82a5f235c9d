#include <fmt/format.h>

#include "probes/advise/launch/ranking.hpp"

namespace texprobe::advise::launches {
namespace {

/// The terminal lists the fastest variant for this many readings, and then the fastest with each
/// other kind of results.
constexpr std::size_t most_readings = 5;

std::string results_cell(const Contender& c) {
  if (c.experiment.untouched) return "baseline";
  if (!c.is_timed()) return "not timed";
  if (c.accuracy == Accuracy::exact) return "same";
  if (c.accuracy == Accuracy::finer) return "more precise";
  return c.accuracy == Accuracy::inexact ? "off by " + percent_text(c.error) : name_of(c.accuracy);
}

Sheet ranking_sheet(const std::vector<Contender>& ranking, bool all) {
  std::size_t launches = 0;
  for (const Contender& c : ranking) launches = std::max(launches, c.times.size());
  Sheet sheet{"", "The variants of the kernel. Arguments are counted from 0.", {{"rank"}}};
  for (std::size_t i = 1; i <= launches; ++i)
    sheet.table.front().push_back(launches == 1 ? "us" : fmt::format("us, {}", i));
  append(sheet.table.front(), {"results", "block", "order", "reading"});
  std::vector<std::string> readings;
  std::vector<std::tuple<bool, bool, Accuracy>> verdicts;
  for (const Contender& c : ranking) {
    const KernelVariant& e = c.experiment;
    for (const Estimate& time : c.times)
      if (time.status != Status::ok) find_or_add(sheet.reasons, "Not timed: " + time.reason);
    if (c.accuracy == Accuracy::different)
      find_or_add(sheet.reasons, "Those marked different change the results, so they cannot win.");
    const std::size_t known_readings = readings.size();
    const std::size_t known_verdicts = verdicts.size();
    const bool new_reading = find_or_add(readings, e.reading) == known_readings;
    const bool new_verdict =
        find_or_add(verdicts, {e.untouched, c.is_timed(), c.accuracy}) == known_verdicts;
    if (!all && !new_verdict && (!new_reading || known_readings >= most_readings)) continue;
    auto& row = sheet.table.emplace_back();
    row.push_back(c.admitted ? std::to_string(&c - ranking.data() + 1) : "-");
    for (std::size_t i = 0; i < launches; ++i)
      row.push_back(i < c.times.size() && c.times[i].status == Status::ok ? brief(c.times[i])
                                                                          : "-");
    append(row, {results_cell(c), short_shape(e.block), name_of(e.order),
                 e.reading.empty() ? "as it is" : e.reading});
  }
  if (ranking.size() > 1 && ranking[1].admitted && ranking[1].slowdown < ranking[0].slowdown)
    sheet.title += " Of those that are about as fast, the one that changes least comes first.";
  if (sheet.table.size() <= ranking.size())
    sheet.title += fmt::format(" These are {} of {}; --all lists all.", sheet.table.size() - 1,
                               ranking.size());
  return sheet;
}

}  // namespace

std::string answer_in(const Findings& findings) {
  const auto answer = [&](const Estimate* best) -> std::string {
    if (!is_of_launch(*best)) return "";
    if (best->status != Status::ok && findings.source.kind == SourceKind::simulated)
      return "The launch suits the kernel, and the kernel compiles with each way to read its "
             "textures. Checking and timing the variants needs a GPU, since that is not modelled.";
    if (best->status != Status::ok) return "The fastest variant is " + stated(*best) + ".";
    const bool kept = code_key.of(*std::next(best)) == "untouched";
    const std::string verdict =
        fmt::format("{} {}. {}", kept ? "Keep" : "Use", value_text(best->value),
                    value_text(label(best->details, "why")));
    return joined(std::array{verdict, value_text(label(best->details, "limits"))}, {}, "\n\n");
  };
  return joined(pick(findings, advise_best), answer, "\n");
}

std::vector<Sheet> sheets_in(const Results& results,
                             std::span<const limits::Explanations> of_each_search) {
  auto explanations = of_each_search.begin();
  std::vector<Sheet> sheets;
  for (const std::vector<Contender>& ranking : rankings_in(*results.indexed)) {
    const bool timed = std::ranges::any_of(ranking, &Contender::is_timed);
    if (timed || results.in_full) sheets.push_back(ranking_sheet(ranking, results.in_full));
    if (const auto& own = *explanations++; !own.empty()) sheets.push_back(limits::needs_sheet(own));
  }
  return sheets;
}

Chart variants_chart(const Results& results) {
  Chart chart{"variants", {"variant", "results", "us", "error_percent"}};
  for (const std::vector<Contender>& ranking : rankings_in(*results.indexed)) {
    for (const Contender& c : ranking) {
      for (std::size_t i = 0; c.is_timed() && c.error < no_comparison && i < c.times.size(); ++i)
        panel_of(chart, fmt::format("launch {}", i + 1), results)
            .data.push_back({variant_text(c.experiment),
                             c.accuracy == Accuracy::inexact ? "off" : results_cell(c),
                             c.times[i].value, 100 * c.error});
    }
  }
  return chart;
}

}  // namespace texprobe::advise::launches
