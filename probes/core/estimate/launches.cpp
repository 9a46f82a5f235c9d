#include "probes/core/estimate/launches.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace texprobe {
namespace {

/// How many of `count` sorted times lie outside the median's 95% interval on each side.
std::size_t outside_interval(std::size_t count) {
  const auto n = static_cast<double>(count);
  return static_cast<std::size_t>(std::max(0.0, (n - (z95 * std::sqrt(n))) / 2));
}

}  // namespace

std::vector<Runs> attempts_in(const IndexedRecording& recording, Sweep sweep) {
  std::vector<Runs> experiments;
  // Comparing only within a subject and a footprint keeps this near linear.
  std::map<std::pair<Subject, std::uint64_t>, std::vector<std::size_t>> similar;
  for (std::size_t i = 0; i < recording.runs.size(); ++i) {
    const Run& run = recording.runs[i];
    const Experiment& e = run.experiment;
    if (run.sweep != sweep || is_chase(e)) continue;
    auto& candidates = similar[{subject_of(run), e->footprint_bytes}];
    auto same = std::ranges::find_if(
        candidates, [&](std::size_t known) { return experiments[known].any().experiment() == e; });
    if (same == candidates.end()) {
      same = candidates.insert(same, experiments.size());
      experiments.emplace_back();
    }
    Runs& runs = experiments[*same];
    (is_quiet(run) ? runs.quiet : runs.lost).push_back({i, &run});
    if (!runs.quiet.empty()) runs.lost.clear();
  }
  return experiments;
}

Estimate from_launches(Estimate estimate, const Runs& runs, const Metric& metric, double margin) {
  if (runs.quiet.empty()) return disturbed(estimate, runs.lost);
  cite(estimate, runs);
  std::vector<double> values;
  for (const RunRef& ref : runs.quiet) {
    const Measurement& m = ref.measurement();
    if (!m.unanswered.empty()) return undetermined(estimate, m.unanswered);
    for (const double ns : clean_launches(*ref.run)) values.push_back(metric(*ref.run, ns));
  }
  std::ranges::sort(values);
  const double value = median(values);
  if (!std::isnormal(value)) return undetermined(estimate, "the recording lacks the SMs' number");

  const std::size_t outside = outside_interval(values.size());
  return found(estimate, significant(value, 4),
               {significant(values[outside] * (1 - margin), 4),
                significant(values[values.size() - 1 - outside] * (1 + margin), 4)});
}

double gb_per_s(const Run& run, double launch_ns) {
  return static_cast<double>(run.measurement.operations) * run.experiment->texel_bytes / launch_ns;
}

double microseconds_a_pass(const Run& run, double launch_ns) {
  return launch_ns / 1000 / run.measurement.passes;
}

Metric cycles_per_warp(std::uint32_t sm_count) {
  return [sm_count](const Run& run, double launch_ns) {
    const Measurement& m = run.measurement;
    return launch_ns * m.clock_mhz / 1000 * sm_count * warp_lanes /
           static_cast<double>(m.operations);
  };
}

std::optional<Estimate> counterpart(const Estimates& estimates, const Estimate& like,
                                    std::string_view name, const Labels& changes) {
  Labels given = like.given;
  for (auto& [key, value] : given)
    if (const Value changed = label(changes, key); changed != Value{}) value = changed;
  const auto other =
      std::ranges::find_if(estimates, [&](const Estimate& e) { return matches(e, name, given); });
  return other == estimates.end() ? std::nullopt : std::optional{*other};
}

Estimate ratio(const Quantity& quantity, const Estimate& a, const Estimate& b, double scale) {
  Estimate estimate = renamed(a, quantity);
  estimate.details.clear();
  cite(estimate, b.evidence);
  if (a.status != Status::ok) return estimate;
  if (b.status != Status::ok) return inherit_failure(estimate, b);
  const auto quotient = [&](const Value& over, const Value& under) {
    return significant(scale * number_in(over) / number_in(under), 3);
  };
  return found(estimate, quotient(a.value, b.value),
               {quotient(a.low, b.high), quotient(a.high, b.low)});
}

}  // namespace texprobe
