#include <cmath>
#include <ranges>

#include "probes/core/view/histograms.hpp"
#include "probes/l2/l2.hpp"
#include "probes/latency/latency.hpp"

namespace texprobe::latency {
namespace {

std::string latencies_answer(const Findings& findings) {
  const Estimate* const hit = typical(pick(findings, quantity::l1_latency));
  if (hit == nullptr) return "";
  return latency_sentence(findings) + sentence(pick(findings, quantity::dram_latency, hit->given),
                                               "The time of a fetch from DRAM",
                                               "A fetch from DRAM takes {}");
}

/// The bulk of one run's fetches, in up to a few bins. Its latency is marked on the nearest one.
void add_bins(Table& table, std::vector<Bar>& bars, const Results& results, const Point& point) {
  constexpr std::uint32_t bin_count = 6;
  const Run& run = results.recording.runs[point.index];
  const Histogram fetches = pooled(run.measurement);
  const Bins bins{fetches, bin_count};

  const Estimates& all = results.findings.estimates;
  const auto latency = std::ranges::find_if(all, [&](const Estimate& e) {
    return e.status == Status::ok && e.evidence == std::vector{point.index};
  });
  const Histogram coarse = bins.counts_of(fetches);
  const double timed =
      latency == all.end() ? 0 : number_in(latency->value) + run.measurement.timer_cycles;
  const std::uint32_t nearest = std::ranges::min(
      coarse | std::views::keys, {},
      [&](std::uint32_t bin) { return std::abs(bin + ((bins.width - 1) / 2.0) - timed); });
  for (const auto& [bin, count] : coarse) {
    table.push_back({bin == coarse.begin()->first ? name_of(run.experiment->level) : "",
                     bins.range_text(bin), std::to_string(count)});
    bars.push_back({static_cast<double>(count), bin == nearest && latency != all.end()
                                                    ? brief(*latency) + " without timer"
                                                    : ""});
  }
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): other plots sort their points.
Sheet histogram_plot(const Results& results, std::vector<Point> points) {
  Sheet sheet{"", "", {{"level", "cycles with timer", "fetches"}}};
  for (const Point& point : points) add_bins(sheet.table, sheet.bars, results, point);
  return sheet;
}

std::vector<Sheet> latency_sheets(const Results& results) {
  const std::vector<Plot> custom = plots_of(results, custom_sweep, walk_title);
  return custom.empty()
             ? drawn(results, plots_of(results, latency_sweep, subject_title), histogram_plot)
             : drawn(results, custom, latency_plot);
}

std::vector<Sheet> measurements(const Results& results) {
  if (std::ranges::count(results.recording.runs, custom_sweep, &Run::sweep) > 0)
    return {run_table(results, quiet_points(results, {custom_sweep}))};
  std::vector<Sheet> sheets = latency_sheets(results);
  sheets.push_back(run_table(results, quiet_points(results, {latency_sweep})));
  sheets.push_back(
      {"",
       "The table's cycles are the mean of all fetches, without the timer's cost. An estimate "
       "leaves out the fastest and the slowest twentieth, so for DRAM's long tail it is lower.",
       {}});
  return sheets;
}

Highlight latency_highlight(const Findings& findings) {
  const Estimate* const hit = typical(pick(findings, quantity::l1_latency));
  if (hit == nullptr) return {};
  if (hit->status != Status::ok) return {brief(*hit)};
  Highlight highlight{"hit " + brief(*hit)};
  std::vector<std::string> intervals{interval_text(*hit)};
  for (const auto& [level, latency] :
       {std::pair{Level::l2, quantity::l2_latency}, {Level::dram, quantity::dram_latency}}) {
    if (const Estimate* const miss = ok_estimate(findings, latency, hit->given)) {
      highlight.headline += ", " + level_text(level) + " " + brief(*miss);
      intervals.push_back(interval_text(*miss));
    }
  }
  highlight.headline += " cycles";
  if (const std::string all = joined(intervals); !all.empty())
    highlight.remarks.push_back("Their intervals are " + all + " cycles.");
  if (const std::string range = l2::sm_range_sentence(findings); !range.empty()) {
    highlight.remarks.push_back("These times are those of one SM. " + range);
  } else if (findings.source.kind == SourceKind::measured && intervals.size() > 1) {
    highlight.remarks.emplace_back(
        "These times and their intervals are those of one SM. Another SM may lie nearer to L2, or "
        "farther from it; texprobe probe l2 shows how much.");
  }
  const Estimate* const load =
      ok_estimate(findings, quantity::l1_latency, {key::path(Path::global)});
  if (load != nullptr && load != hit)
    highlight.remarks.push_back("A global load that hits takes " + stated_with_interval(*load) +
                                ".");
  return highlight;
}

}  // namespace

View view() {
  return {.section = "Single fetches",
          .answer = latencies_answer,
          .sheets = latency_sheets,
          .charts = {histograms_chart},
          .highlight = latency_highlight,
          .measurements = measurements};
}

}  // namespace texprobe::latency
