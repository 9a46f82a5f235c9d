#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "terminal.hpp"
#include "text.hpp"

namespace texprobe::report {
namespace {

/// Cycles for each warp, as reported for a Quadro NVS 160M: sequential and then distant lanes, each
/// at the lowest and the highest occupancy. They are shown for comparison and bear on no estimate.
constexpr std::array<std::array<int, 2>, 2> reported_cycles{{{300, 20}, {2700, 1000}}};

}  // namespace

std::string classic_text(const Recording& recording, const Findings& findings) {
  Table table{
      {"path", "lanes", "warps", "SM's cost", "warp's latency", "Quadro NVS 160M, reported"}};
  std::map<bool, Estimate> alone;
  for (auto cost = findings.estimates.begin(); cost != findings.estimates.end(); ++cost) {
    if (cost->name != "fetch.cost" || cost->evidence.empty()) continue;
    const Run& run = recording.runs.at(cost->evidence.front());
    if (run.sweep != Sweep::classic) continue;
    const Experiment& e = run.experiment;
    const bool distant = e.spread > warp_lanes;
    const Estimate& latency = *std::next(cost);
    table.push_back({name_of(e.path), distant ? "distant" : "sequential", std::to_string(e.warps),
                     brief(*cost), brief(latency),
                     e.path == Path::tex1d
                         ? std::to_string(reported_cycles[distant ? 1 : 0][e.warps > 1 ? 1 : 0])
                         : ""});
    if (e.warps == 1 && latency.status == Status::ok) alone.try_emplace(distant, latency);
  }
  if (table.size() < 2) return "";
  std::string text =
      "\nThe classic experiment: 32 MiB, warps at random places; cycles for each warp-wide "
      "fetch\n" +
      render(table);
  if (alone.size() < 2 || alone[true].given.front() != alone[false].given.front()) return text;
  const double times = std::get<double>(alone[true].value) / std::get<double>(alone[false].value);
  if (times > warp_lanes / 2.0) return text;
  return text + "\n" +
         wrapped(fmt::format(
             "With 32 misses, a lone warp waits {:.1f} times as long as with sequential lanes, and "
             "not 32 times. The lanes' misses do not depend on each other, so they are in flight "
             "together: the warp pays for the slowest one, and for sending them off in turn. More "
             "warps hide the wait, but not the sending, so distant lanes stay the costlier.",
             times));
}

}  // namespace texprobe::report
