#include <fmt/format.h>

#include <algorithm>

#include "sheets.hpp"
#include "terminal.hpp"
#include "texprobe/units.hpp"
#include "text.hpp"

namespace texprobe::report {
namespace {

/// The cross-checks worth a column. The JSON has all the details.
std::string check_text(const Estimate& estimate) {
  const Value chain = label(estimate.details, "chain_cycles");
  if (chain == Value{}) return "";
  return fmt::format("chain {}, timer {}", value_text(chain, ""),
                     value_text(label(estimate.details, "timer_cycles"), ""));
}

std::string fits_text(const Estimate& policy) {
  Labels fits = policy.details;
  std::ranges::stable_sort(fits, {}, [](const auto& fit) { return std::get<double>(fit.second); });
  fits.resize(std::min<std::size_t>(fits.size(), 6));
  std::string text;
  for (const auto& [candidate, error] : fits)
    text += fmt::format("{} {} {}", text.empty() ? "" : ",", candidate, value_text(error, "share"));
  return text.empty() ? ""
                      : "  best policy/ways on " + value_text(label(policy.given, "path"), "") +
                            ", by error:" + text + "\n";
}

}  // namespace

std::string source_text(const Source& source) {
  const std::string device = printable(source.device);
  if (source.kind == SourceKind::simulated)
    return (source.replayed ? "REPLAYED, and SIMULATED by " : "SIMULATED by ") + device + "\n";
  if (source.kind == SourceKind::imported) return "IMPORTED from another tool: " + device + "\n";
  return fmt::format("{} on {}, driver {}\nNominal: {} SMs of {} warps, {} of L2\n",
                     source.replayed ? "REPLAYED from a recording made" : "Measured", device,
                     printable(source.driver), source.sm_count, source.max_warps,
                     format_bytes(source.l2_bytes));
}

std::string warnings_text(const Findings& findings) {
  std::string text;
  for (const std::string& warning : findings.warnings) text += "warning: " + warning + "\n";
  return text;
}

Sheet estimates_sheet(const std::vector<Estimate>& estimates) {
  std::vector<std::string> keys;
  for (const Estimate& estimate : estimates) {
    for (const auto& [key, value] : estimate.given) enlist(keys, key);
  }
  // What all the estimates have in common is said once.
  std::string common;
  std::erase_if(keys, [&](const std::string& key) {
    const Value first = label(estimates.front().given, key);
    if (std::ranges::any_of(estimates,
                            [&](const Estimate& e) { return label(e.given, key) != first; }))
      return false;
    common += (common.empty() ? "Given " : ", ") + key + " " + label_text(key, first);
    return true;
  });

  Table table{{"estimate"}};
  table.front().insert(table.front().end(), keys.begin(), keys.end());
  table.front().insert(table.front().end(), {"value", "95% interval", "checked by", "why"});
  std::vector<std::string> reasons;
  for (const Estimate& estimate : estimates) {
    std::vector<std::string>& row = table.emplace_back(1, estimate.name);
    for (const std::string& key : keys) row.push_back(label_text(key, label(estimate.given, key)));
    row.insert(row.end(), {value_with_unit(estimate), interval_text(estimate), check_text(estimate),
                           estimate.status == Status::ok
                               ? ""
                               : fmt::format("[{}]", 1 + enlist(reasons, estimate.reason))});
  }
  return {"", common, table, reasons};
}

std::string estimates_text(const std::vector<Estimate>& estimates) {
  if (estimates.empty()) return "";
  const Sheet sheet = estimates_sheet(estimates);
  std::string text = (sheet.title.empty() ? "" : sheet.title + ":\n") + render(sheet.table);
  for (const Estimate& estimate : estimates) {
    if (estimate.name == "l1.policy") text += fits_text(estimate);
  }
  return text + footnotes(sheet.reasons);
}

}  // namespace texprobe::report
