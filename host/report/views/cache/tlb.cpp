#include "statistics.hpp"
#include "views/view.hpp"

namespace texprobe::report {
namespace {

std::string tlb_answer(const Findings& findings) {
  const Estimate* const shown = typical(pick(findings, quantity::tlb_reach));
  if (shown == nullptr) return "";
  const Labels subject = subject_in(*shown);
  const Picked penalties = pick_ok(findings, quantity::tlb_penalty, subject);
  if (penalties.empty())
    return sentence({shown}, "The first TLB's reach", "No TLB missed, so the first reaches {}");
  std::string answer = "On " + given_text(*shown, key::path) + ", ";
  double in_dram = 0;
  for (const Estimate* const penalty : penalties) {
    answer += fmt::format("TLB {} reaches {} and a miss in it adds {}. ", key::tlb.of(*penalty),
                          stated(*typical(pick(findings, quantity::tlb_reach, penalty->given))),
                          stated(*penalty));
    in_dram += number_in(label(penalty->details, "cycles_in_dram_latency"));
  }
  const Estimate* const dram = ok_estimate(findings, quantity::dram_latency, subject);
  if (dram == nullptr) return answer;
  return answer + fmt::format("Translation is {} of the {} measured for DRAM. ",
                              in_dram < 1 ? "none" : fmt::format("about {:.0f}", in_dram),
                              stated(*dram));
}

void plot_walks(Terminal& terminal, const Results& results) {
  for (auto& [title, points] : plots_of(terminal, results, Sweep::tlb)) {
    std::ranges::sort(points, {}, &Point::footprint_bytes);
    const double least = std::ranges::min(points, {}, &Point::mean_cycles).mean_cycles;
    Table table{{"footprint", "cycles", "above the least"}};
    std::vector<Bar> bars;
    for (const Point& point : points) {
      table.push_back({format_bytes(point.footprint_bytes),
                       fmt::format("{:.1f}", point.mean_cycles),
                       fmt::format("{:.1f}", point.mean_cycles - least)});
      bars.push_back({point.mean_cycles - least});
    }
    terminal.heading(title);
    terminal.table(table, 1, bars);
  }
}

Chart tlb_chart(const Results& results) {
  Chart chart{"tlb"};
  for (const Estimate* const first : pick(results.findings, quantity::tlb_reach, {key::tlb(1)})) {
    const Labels subject = subject_in(*first);
    Panel& panel = chart.panel(conditions_text(subject), subject);
    for (const Point& point : results.points) {
      const Run& run = results.recording.runs[point.index];
      if (run.sweep == Sweep::tlb && !point.disturbed &&
          subject_of(run.experiment) == Subject{key::path.of(*first), key::texel_bytes.of(*first)})
        panel.data.push_back(
            {in_kib(point.footprint_bytes), analysis::rounded(point.mean_cycles, 1)});
    }
    for (const Estimate* const reach : pick_ok(results.findings, quantity::tlb_reach, subject))
      panel.marks.push_back({in_kib(number_in(reach->value)), brief(*reach)});
  }
  return chart;
}

}  // namespace

View view_of(Parts<Probe::tlb> /*parts*/) {
  return {"Address translation", tlb_answer, plot_walks, {tlb_chart}};
}

}  // namespace texprobe::report
