#include <set>

#include "estimators.hpp"
#include "shapes.hpp"
#include "texprobe/analysis.hpp"

namespace texprobe {

Findings analyze(const Recording& recording, const AnalysisOptions& options) {
  using namespace analysis;
  Findings findings{
      .source = recording.source, .estimates = {}, .warnings = warnings_about(recording)};
  const auto add = [&](const Estimates& estimates) {
    findings.estimates.insert(findings.estimates.end(), estimates.begin(), estimates.end());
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
  add(estimate_advice(recording, findings.estimates));
  return findings;
}

}  // namespace texprobe
