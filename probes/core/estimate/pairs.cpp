#include "probes/core/estimate/pairs.hpp"

#include <utility>

#include "analysis/verdicts.hpp"

namespace texprobe {

Pairing pairing_at(double position) {
  constexpr double together_below = 0.35;
  constexpr double apart_above = 0.65;
  if (position < together_below) return Pairing::together;
  return position > apart_above ? Pairing::apart : Pairing::unclear;
}

Runs pairs_at(const Runs& pairs, std::size_t axis, std::uint32_t distance) {
  Coord partner{};
  partner[axis] = distance;
  return filter(pairs,
                [&](const Run& run) { return distance != 0 && run.chase().partner == partner; });
}

Estimate shape_from(Estimate estimate, const std::vector<AxisReach>& reaches, const Runs& pairs) {
  cite(estimate, pairs);
  Coord shape{1, 1, 1};
  for (std::size_t axis = 0; axis < reaches.size(); ++axis) {
    const auto [distance, pairing] = reaches[axis];
    shape[axis] = distance;
    if (pairing == Pairing::apart) continue;
    if (!pairs.lost.empty()) return disturbed(std::move(estimate), pairs.lost);
    const std::string which =
        "texels " + std::to_string(distance) + " apart along " + name_of(static_cast<Axis>(axis));
    return undetermined(std::move(estimate), which + (pairing == Pairing::unclear
                                                          ? " belong together only some of the time"
                                                          : " were not tried"));
  }
  return found(std::move(estimate), shape);
}

}  // namespace texprobe
