#include <algorithm>
#include <set>

#include "cache/design.hpp"
#include "cache/shapes.hpp"
#include "estimators.hpp"
#include "evidence/verdicts.hpp"
#include "lists.hpp"
#include "route.hpp"

namespace texprobe {
namespace {

using namespace analysis;

std::vector<Subject> chased_subjects(const Recording& recording) {
  std::set<Subject> subjects;
  for (const Run& run : recording.runs)
    if (is_chase(run.experiment)) subjects.insert(subject_of(run.experiment));
  return {subjects.begin(), subjects.end()};
}

/// What rests on a twin's guess at the sets says nothing of its GPU.
void hold_to_found_sets(Estimates& estimates, const Recording& recording) {
  std::set<Subject> guessed;
  for (const Run& run : recording.runs)
    if (run.measurement.assumed.find(Measurement::assumed_sets) != std::string::npos)
      guessed.insert(subject_of(run.experiment));
  std::vector<std::string_view> names;
  for (const Estimator& e :
       {estimator_of(Parts<Probe::sets>{}), estimator_of(Parts<Probe::replacement>{}),
        estimator_of(Parts<Probe::trace>{})})
    append(names, e.answers);
  for (Estimate& e : estimates) {
    if (std::ranges::count(names, e.name) == 0 ||
        !guessed.contains({key::path.of(e), key::texel_bytes.of(e)}))
      continue;
    e.details.clear();
    e = undetermined(e, "the twin's recording lacks this path's sets, which `characterize` finds");
  }
}

/// A twin has one L2 that is as near to every SM, and no TLB.
void hold_to_twin(Estimates& estimates) {
  std::vector<std::string_view> names = estimator_of(Parts<Probe::l2>{}).answers;
  append(names, estimator_of(Parts<Probe::tlb>{}).answers);
  for (Estimate& e : estimates)
    if (std::ranges::count(names, e.name) > 0)
      e = undetermined(e, "a twin does not simulate this; measure it, or replay the recording");
}

/// If the user chose the SM for all the chases on `subject`, says so among the conditions.
void name_sm(Estimates& estimates, const Recording& recording, const Subject& subject) {
  std::set<std::optional<std::uint32_t>> sms;
  for (const Run& run : recording.runs)
    if (subject_of(run.experiment) == subject && is_chase(run.experiment) &&
        run.sweep != Sweep::l2_sm)
      sms.insert(run.experiment.sm);
  if (sms.size() != 1 || !*sms.begin()) return;
  for (Estimate& e : estimates)
    if (!key::sm.is_in(e)) e.given.push_back(key::sm(sms.begin()->value_or(0)));
}

void withhold(Estimates& estimates) {
  for (Estimate& e : estimates) {
    e = undetermined({.name = e.name,
                      .given = e.given,
                      .status = {},
                      .value = {},
                      .low = {},
                      .high = {},
                      .unit = e.unit,
                      .reason = {},
                      .details = {},
                      .evidence = {}},
                     "this cache is sealed; read the answer from the measurements");
  }
}

Estimates estimate_all(const Recording& recording, const IndexedRecording& indexed,
                       const AnalysisOptions& options, ForEach for_each) {
  Estimates all = recording.curve.empty()
                      ? Estimates{}
                      : estimate_from_curve(recording.curve, options.first_level);
  const std::vector estimators = collect<Probe>([](auto probe) { return estimator_of(probe); });
  const std::vector<Subject> subjects = chased_subjects(recording);
  std::vector<Estimates> by_subject(subjects.size());
  for_each(subjects.size(), [&](std::size_t i) {
    std::vector<Conclusion> conclusions;
    for (const Estimator& e : estimators) {
      if (e.from_chases == nullptr) continue;
      for (Estimate& estimate : e.from_chases(indexed, subjects[i], options)) {
        const bool bound = estimate.status == Status::lower_bound && e.premises_of_bounds;
        conclusions.push_back({std::move(estimate), bound ? *e.premises_of_bounds : e.premises});
      }
    }
    by_subject[i] = held_to_premises(std::move(conclusions));
    name_sm(by_subject[i], recording, subjects[i]);
  });
  for (const Estimates& estimates : by_subject) append(all, estimates);
  for (const Estimator& e : estimators)
    if (e.from_whole_gpu != nullptr) append(all, e.from_whole_gpu(indexed));
  hold_to_steady_gpu(all, recording);
  hold_to_found_sets(all, recording);
  if (is_twin(recording.source)) hold_to_twin(all);
  Estimates advice = estimate_advice(recording, all, options.max_error);
  hold_to_steady_gpu(advice, recording);
  append(all, advice);
  if (recording.source.sealed) withhold(all);
  return all;
}

void add_pictures(Results& results, const IndexedRecording& recording, const Subject& subject) {
  if (const auto map = sector_map(recording, subject)) results.sector_maps[subject] = *map;
  const std::optional<FoundSets> sets = find_sets(recording, subject);
  if (!sets || sets->sets.status != Status::ok) return;
  const std::uint32_t row =
      axes_of(subject.path) == 1 ? SetPicture::width : sets->map.base.image[0];
  for (std::uint32_t y = 0; y < SetPicture::height; ++y)
    for (std::uint32_t x = 0; x < SetPicture::width; ++x)
      results.set_pictures[subject].sets.push_back(sets->map.set_of(x + (y * row)));
  const std::optional<FoundCache> cache = find_cache(recording, subject);
  const std::optional<Coord> sector = shape_in(estimate_sector(recording, subject));
  if (!cache || !cache->design || !sector || volume(*sector) > volume(sets->map.base.stride))
    return;
  for (const RunRef& ref : select(recording, subject, Sweep::size).quiet) {
    const Chase e{ref.experiment()};
    if (e.stride != sets->map.base.stride || !e.listed.empty() || e.timed_fetches == 0 ||
        e.carveout_bytes != sets->map.base.carveout_bytes)
      continue;
    const Route route{e};
    std::vector<Coord> texels(std::size_t{e.warm_fetches} + e.timed_fetches);
    for (std::uint32_t i = 0; i < texels.size(); ++i) texels[i] = route.at(i % route.length());
    results.twin_miss_shares[ref.index] =
        predicted_miss_share(*cache, *sector, texels, e.warm_fetches, e.carveout_bytes);
  }
}

/// A search that was cut short has found a bound or a part, which would pass for the answer.
Recording settled_part(Recording recording) {
  recording.runs.resize(
      std::min<std::size_t>(recording.runs.size(), recording.unfinished->settled_runs));
  return recording;
}

Findings findings_of(const Recording& recording, const IndexedRecording& indexed,
                     const AnalysisOptions& options, ForEach for_each) {
  Findings findings{recording.source, {}, {}};
  if (recording.unfinished) {
    const Recording settled = settled_part(recording);
    findings.estimates = estimate_all(settled, settled, options, for_each);
  } else {
    findings.estimates = estimate_all(recording, indexed, options, for_each);
  }
  findings.warnings = warnings_about(recording, findings.estimates);
  return findings;
}

}  // namespace

Findings analyze(const Recording& recording, const AnalysisOptions& options) {
  return findings_of(recording, recording, options, in_turn);
}

Results results_of(const Recording& recording, const AnalysisOptions& options, ForEach for_each) {
  const IndexedRecording indexed{recording};
  Results results{
      recording, findings_of(recording, indexed, options, for_each), tabulate(recording), {}};
  const std::vector<Subject> subjects = chased_subjects(recording);
  std::vector parts(subjects.size(), Results{recording, {}, {}, {}});
  for_each(subjects.size(), [&](std::size_t i) { add_pictures(parts[i], indexed, subjects[i]); });
  for (Results& part : parts) {
    results.sector_maps.merge(part.sector_maps);
    results.set_pictures.merge(part.set_pictures);
    results.twin_miss_shares.merge(part.twin_miss_shares);
  }
  return results;
}

}  // namespace texprobe
