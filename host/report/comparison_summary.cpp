#include <algorithm>
#include <map>

#include "host/report/comparison_text.hpp"
#include "probes/core/probe.hpp"

namespace texprobe::report {
namespace {

/// The compared rows of one estimate's name.
struct Tally {
  std::size_t rows = 0;
  std::size_t differing = 0;
  std::size_t coarse = 0;
  /// Of each number that differs, from the first in its row.
  std::vector<double> percents;

  void add(const Comparison::Row& row, Likeness likeness) {
    ++rows;
    if (likeness == Likeness::differing) ++differing;
    if (likeness == Likeness::coarse) ++coarse;
    double first = 0;
    for (const auto& [estimate, differs] : row.cells) {
      if (!estimate || !std::holds_alternative<double>(estimate->value)) continue;
      if (differs && first != 0)
        percents.push_back(100 * ((number_in(estimate->value) / first) - 1));
      if (!differs && first == 0) first = number_in(estimate->value);
    }
  }

  /// " (3 of 8)", or nothing for all of them.
  [[nodiscard]] std::string part(std::size_t count) const {
    return count == rows ? "" : fmt::format(" ({} of {})", count, rows);
  }

  /// " (3 of 8, by +4% to +12%)"
  [[nodiscard]] std::string text() const {
    std::string by;
    if (!percents.empty()) {
      const auto percent = [](double p) {
        return fmt::format("{:+.{}f}%", p, std::abs(p) < 1 ? 1 : 0);
      };
      const auto [least, most] = std::ranges::minmax(percents);
      by = ", by " + percent(least) +
           (percent(most) == percent(least) ? "" : " to " + percent(most));
    }
    return fmt::format(" ({} of {}{})", differing, rows, by);
  }
};

std::string topic_of(std::string_view name) {
  for (const Probe& probe : all_probes())
    if (std::ranges::count(probe.estimator.answers, name) > 0)
      return std::string{probe.view.section};
  return "Other";
}

}  // namespace

Sheet summary_of(const Comparison& comparison) {
  std::map<std::string, Tally> tallies;
  std::vector<std::string> names;
  for (const Comparison::Row& row : comparison.rows) {
    if (!row.decided()) continue;
    find_or_add(names, row.name);
    tallies[row.name].add(row, likeness_of(comparison, row));
  }
  // By the topic's position and the verdict.
  std::map<std::pair<std::size_t, Likeness>, std::vector<std::string>> lists;
  std::vector<std::string> topics;
  for (const std::string& name : names) {
    const std::size_t topic = find_or_add(topics, topic_of(name));
    const Tally& tally = tallies[name];
    const std::size_t agreeing = tally.rows - tally.differing - tally.coarse;
    if (tally.differing > 0) lists[{topic, Likeness::differing}].push_back(name + tally.text());
    if (agreeing > 0) lists[{topic, Likeness::agreeing}].push_back(name + tally.part(agreeing));
    if (tally.coarse > 0)
      lists[{topic, Likeness::coarse}].push_back(name + tally.part(tally.coarse));
  }
  Table table{{"topic", "verdict", "estimates"}};
  for (const auto& [place, list] : lists)
    table.push_back({topics[place.first], verdict_word(place.second), joined(list)});
  return {"",
          (comparison.recordings.size() == 2 ? short_name(comparison, 1) : "The others") +
              " against " + short_name(comparison, 0) + ", the reference",
          table};
}

}  // namespace texprobe::report
