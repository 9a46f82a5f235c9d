#include <array>
#include <map>

#include "probes/core/view/contrast.hpp"
#include "probes/spread/spread.hpp"

namespace texprobe::classic {
namespace {

/// Cycles for each warp, as reported for a Quadro NVS 160M: sequential and then distant lanes, each
/// at the lowest and the highest occupancy. They are shown for comparison and bear on no estimate.
constexpr std::array<std::array<int, 2>, 2> reported_cycles{{{300, 20}, {2700, 1000}}};

std::string classic_answer(const Findings& findings) {
  const Picked all =
      pick(findings, spread::fetch_latency, {key::level(Level::dram), key::warps(1)});
  const Picked waits = alike(all, {key::spread.name, key::footprint.name});
  if (waits.size() < 2 || key::spread.of(*waits.front()) > warp_lanes)
    return plainly(all, "A lone warp's wait for DRAM");
  return fmt::format(
      "A lone warp waits {} for DRAM if its lanes read in sequence, and {} if they read far "
      "apart. ",
      stated(*waits.front()), stated(*waits.back()));
}

std::vector<Sheet> beside_reported(const Results& results) {
  Table table{
      {"path", "lanes", "warps", "SM's cost", "warp's latency", "Quadro NVS 160M, reported"}};
  std::map<bool, const Estimate*> alone;
  for (const Estimate* const cost : pick(results.findings, spread::fetch_cost)) {
    const Estimate& latency = *pick(results.findings, spread::fetch_latency, cost->given).front();
    const bool distant = key::spread.of(*cost) > warp_lanes;
    const std::uint32_t warps = key::warps.of(*cost);
    const int reported = reported_cycles[distant ? 1 : 0][warps > 1 ? 1 : 0];
    table.push_back({given_text(*cost, key::path), distant ? "distant" : "sequential",
                     std::to_string(warps), brief(*cost), brief(latency),
                     key::path.of(*cost) == Path::tex1d ? std::to_string(reported) : ""});
    if (warps == 1 && latency.status == Status::ok) alone.try_emplace(distant, &latency);
  }
  if (table.size() < 2) return {};
  const Sheet cycles{"", "Cycles for each warp-wide fetch, with warps at random places in 32 MiB",
                     table};
  if (alone.size() < 2 || subject_in(*alone[true]) != subject_in(*alone[false])) return {cycles};
  const double times = number_in(alone[true]->value) / number_in(alone[false]->value);
  if (times > warp_lanes / 2.0) return {cycles};
  return {
      cycles,
      {"",
       fmt::format(
           "With 32 misses, a lone warp waits {:.1f} times as long as with sequential lanes, and "
           "not 32 times. The lanes' misses do not depend on each other, so they are in flight "
           "together: the warp pays for the slowest one, and for sending them off in turn. More "
           "warps hide the wait, but not the sending, so distant lanes stay the costlier.",
           times),
       {}}};
}

}  // namespace

View view() { return {"Locality", classic_answer, beside_reported}; }

}  // namespace texprobe::classic
