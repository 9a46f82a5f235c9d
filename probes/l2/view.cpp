#include <map>

#include "probes/core/view/contrast.hpp"
#include "probes/l2/l2.hpp"

namespace texprobe::l2 {
namespace {

/// The SMs in one row of the map.
constexpr std::uint32_t map_width = 12;

std::string l2_answer(const Findings& findings) {
  const Picked latencies = pick(findings, quantity::l2_sm_latency);
  // Whatever spoils every latency spoils the rest too.
  if (pick_ok(findings, quantity::l2_sm_latency).empty()) return plainly(latencies, "L2's latency");
  const std::string range = sm_range_sentence(findings);
  return sentence(pick(findings, l2_sector), "L2's sector", "L2's sector is {}") +
         sentence(pick(findings, l2_fetch), "What a miss brings in",
                  "By default a miss in it brings in {}") +
         sentence(pick(findings, l2_line), "L2's line", "L2's line is {}") +
         (range.empty() ? plainly(latencies, "L2's latency") : range);
}

std::vector<Sheet> sm_maps(const Results& results) {
  std::map<Labels, Table> maps;
  for (const Estimate* const e : pick_ok(results.findings, quantity::l2_sm_latency)) {
    Table& table = maps[subject_in(*e)];
    if (table.empty()) {
      table.push_back({"SM"});
      for (std::uint32_t i = 0; i < map_width; ++i) table.front().push_back(fmt::format("+{}", i));
    }
    const std::uint32_t sm = key::sm.of(*e);
    const std::string first = std::to_string(sm / map_width * map_width);
    if (table.back().front() != first) table.emplace_back(1 + map_width).front() = first;
    table.back()[1 + (sm % map_width)] = brief(*e);
  }
  std::vector<Sheet> sheets;
  sheets.reserve(maps.size());
  for (const auto& [subject, table] : maps)
    sheets.push_back({"", "Cycles from each SM to L2, on " + conditions_text(subject), table});
  return sheets;
}

Chart sms_chart(const Results& results) {
  Chart chart{"sms", {"sm", "row", "column", "cycles"}};
  for (const Estimate* const e : pick_ok(results.findings, quantity::l2_sm_latency)) {
    const std::uint32_t sm = key::sm.of(*e);
    chart.panel(conditions_text(subject_in(*e)), subject_in(*e))
        .data.push_back(
            {1.0 * sm, 1.0 * (sm - (sm % map_width)), 1.0 * (sm % map_width), e->value});
  }
  return chart;
}

}  // namespace

std::string sm_range_sentence(const Findings& findings) {
  const Estimate* const shown = ok_estimate(findings, quantity::l2_sm_latency);
  if (shown == nullptr) return "";
  const Picked all = pick_ok(findings, quantity::l2_sm_latency, subject_in(*shown));
  if (all.size() < 2) return "";
  const auto [nearest, farthest] = std::ranges::minmax(all, {}, &Estimate::value);
  if (nearest->high >= farthest->low)
    return fmt::format("From each of {} SMs, L2 takes {} through {}. ", all.size(), stated(*shown),
                       given_text(*shown, key::path));
  return fmt::format("Over {} SMs, L2 takes from {} (SM {}) to {} (SM {}) through {}. ", all.size(),
                     brief(*nearest), key::sm.of(*nearest), stated(*farthest),
                     key::sm.of(*farthest), given_text(*shown, key::path));
}

View view() {
  return {.section = "L2 from each SM",
          .answer = l2_answer,
          .sheets = sm_maps,
          .charts = {sms_chart},
          .shown_in_sheets = {quantity::l2_sm_latency}};
}

}  // namespace texprobe::l2
