#include "host/devices/twin/spread_costs.hpp"

#include "probes/core/probe.hpp"
#include "probes/spread/spread.hpp"

namespace texprobe::twin {
namespace {

double between(const std::map<std::uint32_t, double>& curve, std::uint32_t spread) {
  const auto above = curve.lower_bound(spread);
  if (above == curve.end()) return curve.rbegin()->second;
  if (above == curve.begin()) return above->second;
  const auto& [from, cost] = *std::prev(above);
  return cost + ((above->second - cost) * (spread - from) / (above->first - from));
}

}  // namespace

SpreadCosts::SpreadCosts(const Recording& recording) {
  for (const Run& run : recording.runs) {
    if (run.sweep != spread::spread_sweep || !is_chase(run.experiment)) continue;
    const Chase& e = run.chase();
    const std::optional<double> cost = cost_of(run.measurement);
    if (e.texel_bytes != link_bytes || !cost || !is_quiet(run)) continue;
    if (e.warps == 1) curves_[{e.path, e.level, e.axis, true}].try_emplace(e.spread, *cost);
    // The pipe takes no longer over a fetch than the least that any number of warps paid for one.
    if (e.warps < recording.source.max_warps / 2) continue;
    double& least =
        curves_[{e.path, e.level, e.axis, false}].try_emplace(e.spread, *cost).first->second;
    least = std::min(least, *cost);
  }
}

std::optional<std::array<model::SpreadCost, 3>> SpreadCosts::of(const Chase& e) const {
  // Wider texels take up as much of a row as a wider spread does.
  const std::uint64_t spread =
      std::uint64_t{e.spread} * (e.axis == Axis::x ? e.texel_bytes / link_bytes : 1);
  const auto at = static_cast<std::uint32_t>(std::min<std::uint64_t>(spread, UINT32_MAX));
  std::array<model::SpreadCost, 3> costs{};
  for (const Level level : all_of<Level>()) {
    const auto alone = curves_.find({e.path, level, e.axis, true});
    const auto crowded = curves_.find({e.path, level, e.axis, false});
    if (alone == curves_.end() || crowded == curves_.end()) return std::nullopt;
    costs[static_cast<std::size_t>(level)] = {between(crowded->second, at),
                                              between(alone->second, at)};
  }
  return costs;
}

}  // namespace texprobe::twin
