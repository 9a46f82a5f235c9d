#include "cache/shapes.hpp"

#include <utility>

#include "evidence/verdicts.hpp"

namespace texprobe::analysis {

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
                [&](const Run& run) { return distance != 0 && run.experiment.partner == partner; });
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

std::optional<Estimate> without_l1_sector(const Estimate& estimate,
                                          const IndexedRecording& recording,
                                          const Subject& subject) {
  const std::optional<Estimate> sector = estimate_sector(recording, subject);
  if (!sector) return undetermined(estimate, "the recording lacks the sector sweep");
  if (sector->status != Status::ok) return inherit_failure(estimate, *sector);
  return std::nullopt;
}

std::optional<Coord> shape_in(const std::optional<Estimate>& estimate) {
  if (!estimate || !std::holds_alternative<Coord>(estimate->value)) return std::nullopt;
  return std::get<Coord>(estimate->value);
}

Coord dense_stride(const IndexedRecording& recording, const Subject& subject) {
  if (const auto line = shape_in(estimate_line(recording, subject))) return *line;
  return shape_in(estimate_sector(recording, subject))
      .value_or(Coord{link_texels(subject.texel_bytes), 1, 1});
}

}  // namespace texprobe::analysis
