#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/curves/curves.hpp"
#include "probes/core/estimate/pairs.hpp"

#include "probes/hierarchy/hierarchy.hpp"
#include "probes/line/line.hpp"

namespace texprobe::hierarchy {
namespace {

/// A point is on a level's plateau if it is within this share of that level's own latency run.
constexpr double same_level = 0.05;

/// Trimming more than this would hide the first fetches that the next level serves.
constexpr double outlier_trim = 0.005;

/// Translation that slows a fetch by more than this could make most of the step to the next level.
constexpr double most_translation = 1.1;

/// A plateau ends with a rise of this factor, so translation that adds as much can end it early.
constexpr double telling_translation = 1.02;

/// So many points that are faster than L2's own walk are a plateau, and not chance.
constexpr std::ptrdiff_t least_faster_points = 3;

/// A walk may cover this much more than L2's nominal size before its mean shows the misses.
constexpr double nominal_margin = 1.02;

constexpr std::size_t most_lost = 2;

std::uint64_t footprint_of(const Run& run) { return run.experiment->footprint_bytes; }

/// The most footprints that were interrupted one after another, though their repeats may have
/// worked.
std::size_t longest_spell(const IndexedRecording& recording, const Subject& subject) {
  std::size_t longest = 0;
  std::set<std::uint64_t> spell;
  for (const Run& run : recording.runs) {
    if (run.sweep != hierarchy_sweep || subject_of(run) != subject) continue;
    if (disturbance_of(run) == Disturbance::interrupted)
      spell.insert(footprint_of(run));
    else
      spell.clear();
    longest = std::max(longest, spell.size());
  }
  return longest;
}

bool is_beyond_l2(const MeanPoint& point, const Source& source) {
  return source.l2_bytes > 0 &&
         point.footprint_bytes > nominal_margin * static_cast<double>(source.l2_bytes);
}

/// DRAM's own plateau also ends, where a TLB's reach does. Only its place tells it from a far half.
Estimate within_l2(const Estimate& latency, const MeanPoint& middle, const Source& source) {
  if (!is_beyond_l2(middle, source)) return latency;
  return undetermined(latency, "the next plateau, at " + in_tenths(number_in(latency.value)) +
                                   " cycles, lies beyond L2's nominal size and is DRAM's; the rise "
                                   "after it may be a TLB's, which dram.latency includes");
}

Estimates read_plateaus(const IndexedRecording& recording, const Subject& subject) {
  const Runs runs = select(recording, subject, hierarchy_sweep);
  if (runs.empty()) return {};
  const Estimate capacity = new_estimate(quantity::l2_capacity, subject);
  const Estimate far_latency = new_estimate(quantity::l2_far_latency, subject);
  const auto neither = [&](const Estimate& failure) {
    return Estimates{failure, inherit_failure(far_latency, failure)};
  };
  const Split split = split_after(recording, subject);
  if (!split.cycles) return neither(inherit_failure(capacity, split.failure));
  // A busy process costs room in L2 even between its turns, so no run beside it can be trusted. A
  // desktop takes only a footprint or two, which leaves a gap in the curve.
  if (group_by(Runs{.quiet = {}, .lost = runs.lost}, footprint_of).size() > most_lost ||
      runs.quiet.empty())
    return neither(disturbed(capacity, runs.lost));
  if (longest_spell(recording, subject) > most_lost)
    return neither(
        disturbed(capacity, "another process was busy during the sweep, and took room in L2"));
  const std::optional<Coord> line = shape_in(line::finding(recording, subject));
  if (line && runs.any().chase().stride[0] > (*line)[0])
    return neither(
        undetermined(capacity, "the walk skips lines, so its footprint is not what L2 holds"));
  const auto mean_of = [&](const Histogram& fetches) {
    return trimmed_mean(without_slowest(fetches, split.strays.interval.high), outlier_trim) -
           runs.any().measurement().timer_cycles;
  };

  // Only misses count. In a random walk just beyond L1, hits would tilt the start of the plateau.
  std::vector<MeanPoint> curve;

  for (const auto& [footprint, group] : group_by(runs, footprint_of)) {
    Histogram misses = pooled(group);
    if (2 * count_above(misses, *split.cycles) <= total(misses)) continue;
    misses.erase(misses.begin(), misses.upper_bound(*split.cycles));
    curve.push_back({static_cast<double>(footprint), mean_of(misses), positions_of(group.quiet)});
  }
  const auto is_at = [&](Level level, const MeanPoint& point) {
    const double cycles = mean_of(pooled(latency_runs(recording, subject, level)));
    return std::abs(point.cycles - cycles) <= same_level * cycles;
  };
  const auto first =
      std::ranges::find_if(curve, [&](const MeanPoint& point) { return is_at(Level::l2, point); });
  if (first == curve.end())
    return neither(undetermined(capacity, "no footprint tried has the latency of L2"));
  const auto is_faster = [&](const MeanPoint& point) {
    return most_translation * point.cycles < first->cycles;
  };
  if (std::count_if(curve.begin(), first, is_faster) >= least_faster_points)
    return neither(undetermined(capacity, "misses take only " + in_tenths(curve.front().cycles) +
                                              " cycles over less memory, so l2.latency may include "
                                              "a TLB's misses; see `probe tlb`"));
  const Plateau near = follow_plateau(curve, static_cast<std::size_t>(first - curve.begin()));
  if (is_at(Level::dram, curve[near.last]) || is_beyond_l2(curve[near.last], recording.source))
    return neither(
        undetermined(capacity, "DRAM is too little slower than L2 for the step to show"));
  const Runs few = select(recording, subject, translation_sweep);
  const double translated_cycles = few.quiet.empty() ? 0 : mean_of(pooled(few));
  if (translated_cycles > most_translation * curve[near.first].cycles)
    return neither(undetermined(capacity,
                                "a few lines over as much memory are slow too, so the "
                                "step may be a TLB's; see `probe tlb`"));
  const std::optional<Plateau> far = next_plateau(curve, near);
  Estimate end = on_any_pages(plateau_end(capacity, curve, near), recording.source.kind);
  // A process that is always there spoils the longest runs first.
  const bool longest_lost = std::ranges::any_of(runs.lost, [&](const RunRef& ref) {
    return static_cast<double>(footprint_of(*ref.run)) > curve.back().footprint_bytes;
  });
  if (longest_lost && end.status == Status::ok)
    end = at_least(end, number_in(end.low), number_in(end.low), {},
                   "other work interrupted the largest footprint, and may have taken room in L2");
  if (end.status == Status::ok &&
      translated_cycles > telling_translation * curve[near.first].cycles &&
      curve[near.last + 1].cycles < telling_translation * translated_cycles)
    end = at_least(end, number_in(end.value), number_in(end.low), {},
                   "a few lines over more memory are as slow as the next footprint, so a TLB may "
                   "end the plateau before L2 does");
  return {end, far && far->left && !is_at(Level::dram, curve[far->last])
                   ? within_l2(plateau_latency(far_latency, curve, *far),
                               curve[(far->first + far->last + 1) / 2], recording.source)
                   : undetermined(far_latency, "no further plateau lies between L2 and DRAM")};
}

Estimates estimate_hierarchy(const IndexedRecording& recording, const Subject& subject) {
  Estimates estimates = read_plateaus(recording, subject);
  // A table is too small to reach a far half.
  if (has_own_caches(subject.path) && !estimates.empty()) estimates.pop_back();
  return estimates;
}

}  // namespace

bool is_one_half(const Estimate& capacity, const Source& source) {
  // Pages that fill L2 unevenly take up to this share of the whole from a half.
  constexpr double most_shortfall = 0.15;
  const auto nominal = static_cast<double>(source.l2_bytes);
  return source.kind == SourceKind::measured && capacity.status == Status::ok &&
         std::abs(number_in(capacity.value) - (nominal / 2)) < most_shortfall * nominal;
}

Estimator estimator() {
  using namespace quantity;
  return {.sweeps = {hierarchy_sweep},
          .answers = {l2_capacity, l2_far_latency, l1_latency, l2_latency, dram_latency},
          .from_chases = estimate_hierarchy,
          .premises = {l1_line, l2_latency},
          .other_sweeps = {translation_sweep}};
}

}  // namespace texprobe::hierarchy
