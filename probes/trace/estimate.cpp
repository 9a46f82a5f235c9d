#include <algorithm>
#include <cmath>
#include <list>
#include <unordered_map>

#include "probes/core/estimate/pairs.hpp"
#include "probes/line/line.hpp"
#include "probes/sector/sector.hpp"
#include "probes/sets/sets.hpp"
#include "probes/size/size.hpp"
#include "probes/trace/share.hpp"
#include "probes/trace/trace.hpp"

namespace texprobe::trace {
namespace {

/// A share whose interval is wider than this says too little to act on.
constexpr double widest_share_interval = 0.5;

/// Which fetches of `e` would miss in an LRU cache of `lines` that has no sets.
std::vector<bool> misses_without_sets(const Chase& e, const Coord& line, const Coord& sector,
                                      std::size_t lines) {
  struct Line {
    std::uint64_t number = 0;
    std::vector<std::uint64_t> sectors{};
  };
  std::list<Line> by_age;
  std::unordered_map<std::uint64_t, std::list<Line>::iterator> held;
  const Coord extent = listed_extent(e);
  std::vector<bool> misses;
  for (const std::uint32_t place : fetches_of(e)) {
    const Coord texel = texel_of(e, place);
    const auto [entry, is_new] = held.try_emplace(box_of(texel, line, extent));
    if (is_new) entry->second = by_age.insert(by_age.end(), {entry->first});
    by_age.splice(by_age.end(), by_age, entry->second);
    std::vector<std::uint64_t>& sectors = by_age.back().sectors;
    const std::size_t had = sectors.size();
    misses.push_back(find_or_add(sectors, box_of(texel, sector, extent)) == had);
    if (held.size() <= lines) continue;
    held.erase(by_age.front().number);
    by_age.pop_front();
  }
  return misses;
}

/// The quiet `runs` of one trace, with 1 for each fetch that was slow.
std::vector<ScoredPart> slow_parts(const Runs& runs, const Split& split) {
  std::vector<ScoredPart> parts;
  for (const RunRef& ref : runs.quiet) {
    // A recording of several commands may hold an experiment twice.
    const auto is_same = [&](const ScoredPart& part) {
      return part.experiment->first_row == ref.chase().first_row;
    };
    if (std::ranges::any_of(parts, is_same)) continue;
    const Misses slow = slow_fetches(ref.chase(), ref.measurement(), *split.cycles);
    parts.push_back({&ref.chase(), {slow.begin(), slow.end()}});
  }
  return parts;
}

/// Strays look like misses, so some of the `slow` share were hits.
double missed_among(double slow, double stray_share) {
  return std::clamp((slow - stray_share) / (1 - stray_share), 0.0, 1.0);
}

/// The interval of the share of misses behind `slow`, if the rows that were scored were all.
Interval misses_behind(const TraceMean& slow, const StrayShare& strays) {
  const Interval chance = share_interval(
      static_cast<std::uint64_t>(std::llround(slow.value * static_cast<double>(slow.rows))),
      slow.rows);
  return {missed_among(chance.low, strays.interval.high),
          missed_among(chance.high, strays.interval.low)};
}

/// Concludes `estimate` with a share of the rows that were scored, and widens its interval to the
/// whole trace as `mean` says.
Estimate for_whole_trace(Estimate estimate, double share, Interval interval,
                         const TraceMean& mean) {
  const auto held = [](double value) { return rounded(std::clamp(value, 0.0, 1.0), 3); };
  const Interval whole{held(interval.low - mean.below), held(interval.high + mean.above)};
  if (mean.below + mean.above > 0 && whole.high - whole.low > widest_share_interval)
    return undetermined(std::move(estimate),
                        "the trace's parts leave it anywhere from " + in_tenths(100 * whole.low) +
                            " to " + in_tenths(100 * whole.high) + "%; try a shorter trace");
  return found(std::move(estimate), held(share), whole);
}

Estimate with_misses(Estimate estimate, const Runs& runs, const IndexedRecording& recording) {
  const Run& any = *runs.any().run;
  const Subject subject = subject_of(any);
  const Split split = split_after(recording, subject);
  cite(estimate, runs);
  if (!runs.lost.empty()) return disturbed(estimate, runs.lost);
  if (!split.cycles) return inherit_failure(estimate, split.failure);
  const std::optional<TraceMean> slow = mean_over_trace(slow_parts(runs, split));
  if (!slow) return undetermined(estimate, "the recording lacks some parts of the trace");
  const double share = missed_among(slow->value, split.strays.share);
  estimate.details = {{"fetches", static_cast<double>(slow->rows)}};
  if (any.sweep == trace_part_sweep) {
    if (any.chase().trace_rows == 0) {
      estimate.details.emplace_back("share_of_start", rounded(share, 3));
      return undetermined(estimate, "the recording stops after the trace's first " +
                                        std::to_string(slow->rows) + " rows, of which " +
                                        in_tenths(100 * share) + "% miss; measure it again");
    }
    estimate.details.emplace_back("rows", 1.0 * any.chase().trace_rows);
    if (!lead_sectors(recording, subject))
      return undetermined(estimate,
                          "so long a trace is fetched in parts, and L1 cannot be warmed for each "
                          "because its capacity is unknown or too large; shorten it to under " +
                              std::to_string(max_listed_fetches) + " rows");
  }
  return for_whole_trace(estimate, share, misses_behind(*slow, split.strays), *slow);
}

/// The misses of `share` beyond those of a cache of the same capacity without sets.
Estimate conflicts_among(const Estimate& share, const Runs& runs,
                         const IndexedRecording& recording) {
  const Subject subject = subject_of(runs.any().chase());
  Estimate conflicts = renamed(share, l1_conflict_share);
  conflicts.details.clear();
  if (share.status != Status::ok) return conflicts;
  const Estimate capacity = size::dense_capacity(recording, subject);
  const std::optional<Coord> line = shape_in(line::finding(recording, subject));
  const std::optional<Coord> sector = shape_in(sector::finding(recording, subject));
  if (capacity.status != Status::ok) return inherit_failure(conflicts, capacity);
  if (!line || !sector) return undetermined(conflicts, "the line is unknown");
  const double bytes = number_in(capacity.value) + key::carveout.of(capacity) -
                       runs.any().measurement().carveout_bytes;
  const auto lines = static_cast<std::size_t>(
      std::max(1.0, bytes / static_cast<double>(volume(*line) * subject.texel_bytes)));
  const Split split = split_after(recording, subject);
  std::vector<ScoredPart> parts = slow_parts(runs, split);
  const TraceMean slow = *mean_over_trace(parts);
  for (ScoredPart& part : parts) {
    const std::vector<bool> ideal = misses_without_sets(*part.experiment, *line, *sector, lines);
    for (std::size_t i = 0; i < ideal.size(); ++i)
      if (ideal[i]) --part.scores[i];
  }
  const TraceMean excess = *mean_over_trace(std::move(parts));
  const double ideal = slow.value - excess.value;
  const Interval misses = misses_behind(slow, split.strays);
  conflicts.details = {{"share_without_sets", rounded(ideal, 3)}};
  return for_whole_trace(conflicts, missed_among(slow.value, split.strays.share) - ideal,
                         {misses.low - ideal, misses.high - ideal}, excess);
}

Estimates estimate_traces(const IndexedRecording& recording, const Subject& subject) {
  Estimates estimates;
  for (const Sweep sweep : {trace_sweep, trace_part_sweep}) {
    const Runs lists = filter(select(recording, subject, sweep),
                              [](const Run& run) { return is_listed(run.chase()); });
    for (const auto& [settings, runs] : group_by(lists, [](const Run& run) {
           const Chase& e = run.chase();
           const std::string_view only_list = e.trace_rows == 0 ? e.listed : std::string_view{};
           return std::tuple{run.measurement.carveout_bytes,
                             only_list,
                             e.trace_rows,
                             e.trace_digest,
                             e.padding,
                             e.period,
                             e.axis,
                             e.image,
                             e.seed,
                             e.sm};
         })) {
      const Chase& e = runs.any().chase();
      const std::uint32_t carveout = std::get<0>(settings);
      if (e.padding != 0) {
        estimates.push_back(with_misses(
            new_estimate(l1_padded_miss_share, subject, carveout, e.axis, e.period, e.padding),
            runs, recording));
        continue;
      }
      estimates.push_back(
          with_misses(new_estimate(l1_miss_share, subject, carveout), runs, recording));
      estimates.push_back(conflicts_among(estimates.back(), runs, recording));
    }
  }
  return estimates;
}

}  // namespace

std::vector<ListedFetch> traced_fetches(const Recording& recording) {
  std::vector<ListedFetch> fetches;
  for (std::size_t i = 0; i < recording.runs.size(); ++i) {
    const auto& [sweep, experiment, m] = recording.runs[i];
    if ((sweep != trace_sweep && sweep != trace_part_sweep) || !is_chase(experiment)) continue;
    const auto& e = experiment.as<Chase>();
    if (!is_listed(e) || m.samples.size() != e.timed_fetches || !is_quiet(recording.runs[i]))
      continue;
    const std::optional<std::uint32_t> threshold = split_after(recording, subject_of(e)).cycles;
    const std::vector<std::uint32_t> places = fetches_of(e);
    for (std::size_t n = e.lead_fetches; n < places.size(); ++n) {
      fetches.push_back({i, e.first_row + n - e.lead_fetches, texel_of(e, places[n]),
                         m.samples[n] - m.timer_cycles,
                         threshold ? std::optional{m.samples[n] > *threshold} : std::nullopt});
    }
  }
  return fetches;
}

Estimator estimator() {
  return {.sweeps = {trace_sweep, trace_part_sweep},
          .answers = {l1_miss_share, l1_conflict_share, l1_padded_miss_share},
          .from_chases = estimate_traces,
          .obstacle = sets::guessed_sets};
}

}  // namespace texprobe::trace
