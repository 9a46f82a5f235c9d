#include <algorithm>
#include <iterator>
#include <set>

#include "estimators.hpp"
#include "shapes.hpp"
#include "texprobe/analysis.hpp"

namespace texprobe {
namespace {

using namespace analysis;

Estimates estimate_all(const Recording& recording, const AnalysisOptions& options) {
  Estimates all;
  const auto add = [&](Estimates estimates) {
    std::ranges::move(estimates, std::back_inserter(all));
  };
  if (!recording.curve.empty()) add(estimate_from_curve(recording.curve));

  std::set<Subject> subjects;
  for (const Run& run : recording.runs) {
    if (is_chase(run.experiment))
      subjects.insert({run.experiment.path, run.experiment.texel_bytes});
  }
  for (const Subject& subject : subjects) {
    add(estimate_capacities(recording, subject));
    add(estimate_latencies(recording, subject));
    add(estimate_hierarchy(recording, subject));
    if (const auto sector = estimate_sector(recording, subject)) add({*sector});
    if (const auto line = estimate_line(recording, subject)) add({*line});
    add(estimate_sparse_capacities(recording, subject));
    add(estimate_replacement(recording, subject));
    add(estimate_windows(recording, subject, options.tolerance));
    add(estimate_occupancy(recording, subject, Sweep::occupancy));
    add(estimate_occupancy(recording, subject, Sweep::classic));
    add(estimate_reuse(recording, subject));
    add(estimate_sharing(recording, subject));
  }
  add(estimate_bandwidths(recording));
  add(estimate_fetch_rates(recording));
  add(estimate_table_costs(recording));
  add(estimate_stores(recording));
  add(estimate_handles(recording));
  add(estimate_advice(recording, all));
  return all;
}

/// A search that was cut short has found a bound or a part, which would pass for the answer.
Recording settled_part(Recording recording) {
  recording.runs.resize(
      std::min<std::size_t>(recording.runs.size(), recording.unfinished->settled_runs));
  return recording;
}

}  // namespace

Findings analyze(const Recording& recording, const AnalysisOptions& options) {
  return {.source = recording.source,
          .estimates = recording.unfinished ? estimate_all(settled_part(recording), options)
                                            : estimate_all(recording, options),
          .warnings = warnings_about(recording)};
}

}  // namespace texprobe
