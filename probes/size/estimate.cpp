#include <algorithm>
#include <set>
#include <tuple>

#include "analysis/curves/curves.hpp"
#include "probes/core/estimate/pairs.hpp"
#include "probes/core/estimate/ramps.hpp"
#include "probes/core/experiment/route.hpp"
#include "probes/line/line.hpp"
#include "probes/sector/sector.hpp"
#include "probes/size/size.hpp"

namespace texprobe::size {
namespace {

/// A shape that holds less than this share of what the other holds is reported beside it.
constexpr double same_capacity = 0.99;

/// What the footprints of one shape show.
struct Reading {
  Estimate capacity;
  Estimate half_miss;
  bool flat = false;

  [[nodiscard]] double bytes() const { return number_in(capacity.value); }
};

/// In an image, places that are not lines make a block that covers lines in part, and sets
/// unevenly. Its footprint says little, but the lines that it touched without a miss all had room.
Reading in_whole_lines(Reading reading, Chase walk, const Coord& line) {
  const std::string reason =
      "in an image, only a stride of one line fills the cache evenly; drop --stride";
  if (reading.half_miss.value != Value{})
    reading.half_miss = undetermined(reading.half_miss, reason);
  if (reading.capacity.value == Value{}) return reading;
  walk.footprint_bytes =
      std::max(place_bytes(walk), static_cast<std::uint64_t>(number_in(reading.capacity.low)));
  const Route route{walk};
  std::set<Coord> lines;
  for (std::uint32_t i = 0; i < std::min(route.length(), max_timed_fetches); ++i) {
    const Coord texel = route.at(i);
    lines.insert({texel[0] / line[0], texel[1] / line[1], texel[2] / line[2]});
  }
  const auto bytes = static_cast<double>(lines.size() * volume(line) * walk.texel_bytes);
  reading.capacity = at_least(reading.capacity, bytes, bytes, {}, reason);
  return reading;
}

/// Where the stride does not divide the line, a footprint ends in a gap that takes no room.
Estimate without_last_gap(Estimate capacity, const Chase& walk, std::uint32_t line_texels) {
  const double line_bytes = 1.0 * line_texels * walk.texel_bytes;
  const double gap = (walk.stride[0] - 1.0) * walk.texel_bytes;
  for (Value* const bytes : {&capacity.value, &capacity.low}) {
    if (const double footprint = number_in(*bytes); footprint > gap)
      *bytes = std::min(footprint, std::ceil((footprint - gap) / line_bytes) * line_bytes);
  }
  return capacity;
}

/// The capacity is that of the roomier shape, which is unknown if either was disturbed.
Estimates read_shapes(const Estimate& capacity, const Runs& runs, const Split& split,
                      const Coord& line, const Coord& sector) {
  const Estimate half_miss = renamed(capacity, quantity::l1_half_miss);
  std::vector<Reading> readings;
  for (const auto& [flat, shaped] :
       group_by(runs, [](const Run& run) { return run.chase().flat; })) {
    const Chase& walk = shaped.any().chase();
    const Ramp ramp = per_sector(ramp_of(shaped, *split.cycles), 1.0 * sector[0] / walk.stride[0]);
    Reading reading{
        unless_lost(find_onset(capacity, ramp), shaped),
        unless_lost(find_half_miss(half_miss, without_strays(ramp, split.strays.share)), shaped),
        flat};
    if (axes_of(walk.path) > 1 && walk.stride != line)
      reading = in_whole_lines(reading, walk, line);
    else if (line[0] % walk.stride[0] != 0)
      reading.capacity = without_last_gap(reading.capacity, walk, line[0]);
    readings.push_back(reading);
    if (readings.back().capacity.status == Status::disturbed)
      return {readings.back().capacity, inherit_failure(half_miss, readings.back().capacity)};
  }
  // The block comes first, and keeps its place unless the slice is clearly roomier.
  if (readings.front().bytes() < same_capacity * readings.back().bytes())
    std::ranges::reverse(readings);
  Estimates estimates{readings.front().capacity, readings.front().half_miss};
  if (Reading& other = readings.back(); other.bytes() < same_capacity * readings.front().bytes()) {
    other.capacity.given.push_back(shape_key(other.flat ? "slice" : "block"));
    estimates.push_back(renamed(other.capacity, quantity::l1_shape_capacity));
  }
  return estimates;
}

Estimates estimate_capacities(const IndexedRecording& recording, const Subject& subject) {
  const auto groups = group_by(select(recording, subject, size_sweep), [](const Run& run) {
    return std::tuple{run.measurement.carveout_bytes, run.chase().stride, run.chase().walk};
  });
  if (groups.empty()) return {};
  const Split split = split_after(recording, subject);
  const Coord cell = line::dense_stride(recording, subject);
  const Coord sector = shape_in(sector::finding(recording, subject)).value_or(cell);
  Estimates estimates;
  for (const auto& [settings, runs] : groups) {
    const auto& [carveout_bytes, stride, walk] = settings;
    Estimate capacity = new_estimate(quantity::l1_capacity, subject, carveout_bytes);
    if (stride != cell) capacity.given.push_back(key::stride(stride[0]));
    if (walk != Walk::sequential) capacity.given.push_back(key::walk(walk));
    Estimates more =
        split.cycles
            ? read_shapes(capacity, runs, split, cell, sector)
            : Estimates{inherit_failure(capacity, split.failure),
                        inherit_failure(renamed(capacity, quantity::l1_half_miss), split.failure)};
    if (stride[0] < sector[0]) {
      more[1] = undetermined(
          more[1], "at this stride several fetches share a sector, and only the first can miss");
    }
    for (const char* shape : {"block", "slice"}) {
      if (axes_of(subject.path) < 3 || more.front().value != Value{}) break;
      more.emplace_back(renamed(more.front(), quantity::l1_shape_capacity))
          .given.push_back(shape_key(shape));
    }
    append(estimates, more);
  }
  return estimates;
}

Estimate work_out_capacity(const IndexedRecording& recording, const Subject& subject) {
  for (const Estimate& estimate : estimate_capacities(recording, subject))
    if (!key::stride.is_in(estimate) && !key::walk.is_in(estimate)) return estimate;
  return undetermined({}, "the recording lacks the size sweep");
}

}  // namespace

Estimate dense_capacity(const IndexedRecording& recording, const Subject& subject) {
  return recording.once<work_out_capacity>(subject);
}

double most_l1_bytes(const IndexedRecording& recording, const Subject& subject,
                     std::uint32_t carveout_bytes) {
  const Estimate capacity = dense_capacity(recording, subject);
  const double bytes = number_in(capacity.value);
  if (capacity.status != Status::ok) return std::max<double>(bytes, largest_l1_bytes);
  return bytes - std::max(0.0, 1.0 * carveout_bytes - key::carveout.of(capacity));
}

Estimator estimator() {
  return {{size_sweep, line::sparse_sweep},
          {quantity::l1_capacity, quantity::l1_half_miss, quantity::l1_shape_capacity,
           line::l1_sparse_capacity},
          estimate_capacities,
          nullptr,
          {quantity::l1_line},
          // Whatever the line is, sectors that all hit had room.
          std::vector<std::string_view>{quantity::l1_sector}};
}

}  // namespace texprobe::size
