#include <algorithm>
#include <map>
#include <set>

#include "probes/core/estimate/doubts.hpp"
#include "probes/core/probe.hpp"

namespace texprobe {

namespace {

/// The SMs that some chases asked for. Nothing stands for any.
using AskedSms = std::set<std::optional<std::uint32_t>>;

std::map<Subject, AskedSms> chased_subjects(const IndexedRecording& recording) {
  std::map<Subject, AskedSms> subjects;
  for (const Run& run : recording.runs)
    if (is_chase(run.experiment)) subjects[subject_of(run)].insert(run.chase().sm);
  return subjects;
}

/// If the user chose the SM for all the chases on a subject, says so among the conditions.
void name_sm(Estimates& estimates, const AskedSms& sms) {
  if (sms.size() != 1 || !*sms.begin()) return;
  for (Estimate& e : estimates)
    if (!key::sm.is_in(e)) e.given.push_back(key::sm(sms.begin()->value_or(0)));
}

Estimates estimates_on(const Subject& subject, const AskedSms& sms,
                       const IndexedRecording& recording) {
  std::vector<Conclusion> conclusions;
  for (const Probe& probe : all_probes()) {
    const Estimator& e = probe.estimator;
    if (e.from_chases == nullptr) continue;
    Estimates found = e.from_chases(recording, subject);
    const bool may_be_moot = e.obstacle != nullptr && !found.empty();
    const std::string obstacle = may_be_moot ? e.obstacle(recording, subject) : "";
    for (Estimate& estimate : found) {
      if (!obstacle.empty()) {
        estimate.details.clear();
        conclusions.push_back({undetermined(estimate, obstacle), {}});
        continue;
      }
      const bool bound = estimate.status == Status::lower_bound && e.premises_of_bounds;
      conclusions.push_back({std::move(estimate), bound ? *e.premises_of_bounds : e.premises});
    }
  }
  Estimates estimates = held_to_premises(std::move(conclusions));
  name_sm(estimates, sms);
  return estimates;
}

Estimates estimate_all(const IndexedRecording& recording) {
  std::vector<std::function<Estimates()>> parts;
  for (const auto& chased : chased_subjects(recording))
    parts.emplace_back(
        [&, chased] { return estimates_on(chased.first, chased.second, recording); });
  for (const Probe& probe : all_probes())
    if (probe.estimator.from_recording != nullptr)
      parts.emplace_back([&] { return probe.estimator.from_recording(recording); });
  std::vector<Estimates> found(parts.size());
  recording.for_each(parts.size(), [&](std::size_t i) { found[i] = parts[i](); });
  Estimates all;
  for (Estimates& estimates : found) std::ranges::move(estimates, std::back_inserter(all));
  hold_to_steady_gpu(all, recording.whole);
  for (const Probe& probe : all_probes()) {
    if (probe.estimator.from_known == nullptr) continue;
    Estimates more = probe.estimator.from_known(recording, all);
    hold_to_steady_gpu(more, recording.whole);
    append(all, more);
  }
  return all;
}

}  // namespace

Findings findings_of(const IndexedRecording& recording) {
  Findings findings{recording.source, {}, {}};
  if (const auto& unfinished = recording.whole.unfinished) {
    // A search that was cut short has found a bound or a part, which would pass for the answer.
    Recording settled = recording.whole;
    settled.runs.resize(std::min<std::size_t>(settled.runs.size(), unfinished->settled_runs));
    findings.estimates = estimate_all({settled, recording.options, recording.for_each});
  } else {
    findings.estimates = estimate_all(recording);
  }
  findings.warnings = warnings_about(recording.whole, findings.estimates);
  return findings;
}

Results results_of(const Recording& recording, const AnalysisOptions& options, ForEach for_each) {
  const auto indexed = std::make_shared<IndexedRecording>(recording, options, for_each);
  Results results{recording, indexed, {}, {}};
  for_each(2, [&](std::size_t part) {
    if (part == 0) results.findings = findings_of(*indexed);
    if (part == 1) results.points = points_of(*indexed);
  });
  return results;
}

}  // namespace texprobe
