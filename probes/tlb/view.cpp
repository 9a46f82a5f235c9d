#include "probes/tlb/tlb.hpp"

namespace texprobe::tlb {
namespace {

std::string tlb_answer(const Findings& findings) {
  const Estimate* const shown = typical(pick(findings, tlb_reach));
  if (shown == nullptr) return "";
  const Labels subject = subject_in(*shown);
  const Picked penalties = pick_ok(findings, tlb_penalty, subject);
  if (penalties.empty())
    return sentence({shown}, "The first TLB's reach", "No TLB missed, so the first reaches {}");
  std::string answer = "On " + given_text(*shown, key::path) + ", ";
  double in_dram = 0;
  for (const Estimate* const penalty : penalties) {
    answer +=
        fmt::format("TLB {} reaches {} and a miss in it adds {}. ", tlb_key.of(*penalty),
                    stated(*typical(pick(findings, tlb_reach, penalty->given))), stated(*penalty));
    in_dram += number_in(label(penalty->details, "cycles_in_dram_latency"));
  }
  const Estimate* const dram = ok_estimate(findings, quantity::dram_latency, subject);
  if (dram == nullptr) return answer;
  return answer + fmt::format("The DRAM latency, {}, includes {}. ", stated(*dram),
                              in_dram < 1 ? "no TLB misses"
                                          : fmt::format("about {:.0f} for TLB misses", in_dram));
}

Sheet walks_plot(const Results& /*results*/, std::vector<Point> points) {
  std::ranges::sort(points, {}, &Point::footprint_bytes);
  const double least = std::ranges::min(points, {}, &Point::mean_cycles).mean_cycles;
  Sheet sheet{"", "", {{"footprint", "cycles", "above the least"}}};
  for (const Point& point : points) {
    sheet.table.push_back({format_bytes(point.footprint_bytes),
                           fmt::format("{:.1f}", point.mean_cycles),
                           fmt::format("{:.1f}", point.mean_cycles - least)});
    sheet.bars.push_back({point.mean_cycles - least});
  }
  return sheet;
}

std::vector<Sheet> tlb_sheets(const Results& results) {
  return drawn(results, plots_of(results, tlb_sweep, subject_title), walks_plot);
}

Chart tlb_chart(const Results& results) {
  return latency_chart("tlb", results, quiet_points(results, {tlb_sweep}), {{"", tlb_reach}});
}

}  // namespace

View view() { return {"Address translation", tlb_answer, tlb_sheets, {tlb_chart}}; }

}  // namespace texprobe::tlb
