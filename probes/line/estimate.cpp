// A texel's partner either shares its line, and then costs no room, or takes a line of its own. So
// n scattered pairs miss as often as n single texels do, or as often as 2n.

#include "analysis/curves/curves.hpp"
#include "probes/core/estimate/pairs.hpp"
#include "probes/core/estimate/ramps.hpp"
#include "probes/line/line.hpp"
#include "probes/sector/sector.hpp"

namespace texprobe::line {
namespace {

/// The two controls must differ by this much, which is five deviations of a thousand fetches.
constexpr double least_contrast = 0.12;

/// A pair's two lines lie in different sets, and two single texels may not. Among fewer places
/// than this, that lets pairs of lines miss as seldom as single ones.
constexpr std::uint32_t least_places = 3;

/// Above this share, strays alone could pass for the misses that end the sparse capacity.
constexpr double most_sparse_strays = resident_miss_share / 4;

bool is_single(const Run& run) { return run.chase().partner == Coord{}; }

std::optional<double> single_misses(const Runs& runs, std::uint32_t places,
                                    std::uint32_t threshold) {
  const Runs singles =
      filter(runs, [&](const Run& run) { return is_single(run) && run.chase().places == places; });
  if (singles.quiet.empty()) return std::nullopt;
  return miss_share(singles, threshold);
}

Estimates estimate_sparse_capacities(const IndexedRecording& recording, const Subject& subject) {
  const auto groups = group_by(select(recording, subject, sparse_sweep), [](const Run& run) {
    return std::tuple{run.measurement.carveout_bytes, run.chase().stride, run.chase().walk};
  });
  if (groups.empty()) return {};
  const Split split = split_after(recording, subject);
  Estimates estimates;
  for (const auto& [settings, runs] : groups) {
    const auto& [carveout_bytes, stride, walk] = settings;
    Estimate estimate = new_estimate(l1_sparse_capacity, subject, stride[0], carveout_bytes);
    if (walk != Walk::sequential) estimate.given.push_back(key::walk(walk));
    if (!split.cycles) {
      estimates.push_back(inherit_failure(estimate, split.failure));
      continue;
    }
    if (split.strays.share > most_sparse_strays) {
      estimates.push_back(
          undetermined(estimate, "so many hits are slow that a few misses would not show"));
      continue;
    }
    const std::uint64_t bytes_each = place_bytes(runs.any().chase());
    const Ramp ramp = ramp_of(runs, *split.cycles, bytes_each);
    estimates.push_back(
        unless_lost(find_last_within(estimate, ramp, resident_miss_share), runs, bytes_each));
  }
  return estimates;
}

Estimates estimate_lines(const IndexedRecording& recording, const Subject& subject) {
  Estimates estimates;
  if (const auto line = finding(recording, subject)) estimates.push_back(*line);
  append(estimates, estimate_sparse_capacities(recording, subject));
  return estimates;
}

}  // namespace

std::optional<double> scatter_misses(const IndexedRecording& recording, const Subject& subject,
                                     std::uint32_t places) {
  const std::optional<std::uint32_t> threshold = split_after(recording, subject).cycles;
  if (!threshold) return std::nullopt;
  return single_misses(select(recording, subject, line_sweep), places, *threshold);
}

std::vector<AxisReach> line_reach(const IndexedRecording& recording, const Subject& subject) {
  const std::optional<std::uint32_t> threshold = split_after(recording, subject).cycles;
  const std::optional<Coord> sector = shape_in(sector::finding(recording, subject));
  if (!threshold || !sector) return {};
  const Runs runs = select(recording, subject, line_sweep);
  return reach_of(runs, subject, *sector, [&, cycles = *threshold](const Runs& pairs) {
    const std::uint32_t places = pairs.any().chase().places;
    const std::optional<double> once = single_misses(runs, places, cycles);
    const std::optional<double> twice = single_misses(runs, 2 * places, cycles);
    if (!once || !twice || *twice - *once < least_contrast) return Pairing::unclear;
    return pairing_at((miss_share(pairs, cycles) - *once) / (*twice - *once));
  });
}

std::optional<Estimate> finding(const IndexedRecording& recording, const Subject& subject) {
  const Runs runs = select(recording, subject, line_sweep);
  if (runs.empty()) return std::nullopt;
  Estimate estimate = new_estimate(quantity::l1_line, subject);
  cite(estimate, runs);
  if (auto failure = sector::without_l1_sector(estimate, recording, subject)) return failure;
  if (runs.lost.empty() && filter(runs, [](const Run& run) { return !is_single(run); }).empty())
    return undetermined(
        estimate, "no number of scattered texels was found that fits while twice as many do not");
  if (!filter(runs, [](const Run& run) {
         return !is_single(run) && run.chase().places < least_places;
       }).empty())
    return undetermined(estimate, "the cache holds too few lines to tell one from two");
  return shape_from(estimate, line_reach(recording, subject), runs);
}

Coord dense_stride(const IndexedRecording& recording, const Subject& subject) {
  if (const auto line = shape_in(finding(recording, subject))) return *line;
  return shape_in(sector::finding(recording, subject))
      .value_or(Coord{link_texels(subject.texel_bytes), 1, 1});
}

Estimator estimator() {
  return {{line_sweep},
          {quantity::l1_line, l1_sparse_capacity},
          estimate_lines,
          nullptr,
          {quantity::l1_sector, quantity::l1_line}};
}

}  // namespace texprobe::line
