// Where no set was found, as in a fully associative cache, the ways and the policy come from walks
// just past the capacity.

#include <algorithm>
#include <cmath>

#include "analysis/cache/tag_store.hpp"
#include "probes/core/estimate/pairs.hpp"
#include "probes/core/experiment/route.hpp"
#include "probes/line/line.hpp"
#include "probes/replacement/replacement.hpp"
#include "probes/sector/sector.hpp"
#include "probes/sets/sets.hpp"
#include "probes/size/size.hpp"

namespace texprobe::replacement {
namespace {

Walked trace_of(const RunRef& ref, std::uint32_t threshold_cycles) {
  const Route route{ref.chase()};
  Walked trace;
  for (const std::uint32_t cycles : ref.measurement().samples)
    trace.missed.push_back(cycles > threshold_cycles ? 1 : 0);
  for (std::uint32_t i = 0; i < ref.chase().warm_fetches + trace.missed.size(); ++i)
    trace.texels.push_back(route.at(i % route.length())[0]);
  return trace;
}

Estimates estimate_replacement(const IndexedRecording& recording, const Subject& subject) {
  if (const std::optional<FoundCache> cache = find_cache(recording, subject))
    return {cache->policy.estimate, cache->banks, cache->reclaim};
  const Runs runs = filter(select(recording, subject, replacement_sweep), [](const Run& run) {
    return !run.measurement.samples.empty() || !is_quiet(run);
  });
  if (runs.empty()) return {};
  Estimate ways = new_estimate(sets::l1_ways, subject);
  Estimate policy = new_estimate(l1_policy, subject);
  cite(ways, runs);
  cite(policy, runs);
  if (!runs.lost.empty()) return {disturbed(ways, runs.lost), disturbed(policy, runs.lost)};

  const Estimate capacity = size::dense_capacity(recording, subject);

  if (capacity.status != Status::ok)
    return {inherit_failure(ways, capacity), inherit_failure(policy, capacity)};

  const std::optional<Coord> line_shape = shape_in(line::finding(recording, subject));
  const std::optional<Coord> sector_shape = shape_in(sector::finding(recording, subject));
  const Split split = split_after(recording, subject);
  if (!line_shape || !sector_shape || !split.cycles || axes_of(subject.path) != 1 ||
      (*line_shape)[0] > 32 * (*sector_shape)[0]) {
    const std::string reason =
        "candidates need a linear path whose line is known and has at most 32 sectors";
    return {undetermined(ways, reason), undetermined(policy, reason)};
  }

  const Geometry geometry{
      .lines = static_cast<std::uint32_t>(std::get<double>(capacity.value) / subject.texel_bytes /
                                          (*line_shape)[0]),
      .line_texels = (*line_shape)[0],
      .sector_texels = (*sector_shape)[0],
      .strays = split.strays};
  std::vector<Walked> traces;
  traces.reserve(runs.quiet.size());
  for (const RunRef& ref : runs.quiet) traces.push_back(trace_of(ref, *split.cycles));
  return fit_geometry(ways, policy, traces, geometry);
}

}  // namespace

Estimator estimator() {
  return {.sweeps = {replacement_sweep, policy_sweep, data_store_sweep, hand_sweep, reclaim_sweep},
          .answers = {sets::l1_ways, l1_policy, l1_banks, l1_reclaim},
          .from_chases = estimate_replacement,
          .premises = {quantity::l1_line},
          .obstacle = sets::guessed_sets};
}

}  // namespace texprobe::replacement
