#include <algorithm>
#include <tuple>

#include "estimators.hpp"
#include "modes.hpp"
#include "ramp.hpp"
#include "shapes.hpp"
#include "verdicts.hpp"

namespace texprobe::analysis {
namespace {

/// A shape that holds less than this share of what the other holds is reported beside it.
constexpr double same_capacity = 0.99;

/// What the footprints of one shape show.
struct Reading {
  Estimate capacity;
  Estimate half_miss;
  bool flat = false;

  [[nodiscard]] double bytes() const {
    const double* const value = std::get_if<double>(&capacity.value);
    return value == nullptr ? 0 : *value;
  }
};

/// The capacity is that of the roomier shape, which is unknown if either was disturbed.
Estimates read_shapes(const Estimate& capacity, const Runs& runs, std::uint32_t threshold_cycles) {
  Estimate half_miss = capacity;
  half_miss.name = "l1.half_miss";
  std::vector<Reading> readings;
  for (const auto& [flat, shaped] :
       group_by(runs, [](const Run& run) { return run.experiment.flat; })) {
    const Ramp ramp = ramp_of(shaped, threshold_cycles);
    readings.push_back({unless_lost(find_onset(capacity, ramp), shaped),
                        unless_lost(find_half_miss(half_miss, ramp), shaped), flat});
    if (readings.back().capacity.status == Status::disturbed) {
      return {readings.back().capacity, lacking(half_miss, readings.back().capacity)};
    }
  }
  // The block comes first, and keeps its place unless the slice is clearly roomier.
  if (readings.front().bytes() < same_capacity * readings.back().bytes())
    std::ranges::reverse(readings);
  Estimates estimates{readings.front().capacity, readings.front().half_miss};
  if (Reading& other = readings.back(); other.bytes() < same_capacity * readings.front().bytes()) {
    other.capacity.name = "l1.shape_capacity";
    other.capacity.given.emplace_back("shape", other.flat ? "slice" : "block");
    estimates.push_back(other.capacity);
  }
  return estimates;
}

}  // namespace

Estimates estimate_capacities(const Recording& recording, const Subject& subject) {
  const auto groups = group_by(select(recording, subject, Sweep::size), [](const Run& run) {
    return std::tuple{run.measurement.carveout_bytes, run.experiment.stride, run.experiment.walk};
  });
  if (groups.empty()) return {};
  const Split split = split_after(recording, subject);
  const Coord cell = dense_stride(recording, subject);
  const Coord sector = shape_in(estimate_sector(recording, subject)).value_or(cell);
  Estimates estimates;
  for (const auto& [key, runs] : groups) {
    const auto& [carveout_bytes, stride, walk] = key;
    Labels given{{"carveout_bytes", number(carveout_bytes)}};
    if (stride != cell) given.emplace_back("stride", number(stride[0]));
    if (walk != Walk::sequential) given.emplace_back("walk", name_of(walk));
    const Estimate capacity = about("l1.capacity", subject, "bytes", given);
    Estimates more =
        split.cycles
            ? read_shapes(capacity, runs, *split.cycles)
            : Estimates{lacking(capacity, split.failure),
                        lacking(about("l1.half_miss", subject, "bytes", given), split.failure)};
    if (stride[0] < sector[0]) {
      more[1] = undetermined(
          more[1], "at this stride several fetches share a sector, and only the first can miss");
    }
    estimates.insert(estimates.end(), more.begin(), more.end());
  }
  return estimates;
}

Estimate dense_capacity(const Recording& recording, const Subject& subject) {
  for (const Estimate& estimate : estimate_capacities(recording, subject)) {
    if (label(estimate.given, "stride") == Value{} && label(estimate.given, "walk") == Value{})
      return estimate;
  }
  return undetermined({}, "the recording lacks the size sweep");
}

}  // namespace texprobe::analysis
