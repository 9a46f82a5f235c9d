#include "probes/core/study/campaign.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <span>
#include <utility>

#include "probes/core/estimate/runs.hpp"

namespace texprobe {
namespace {

/// A short launch mostly fits into one time slice, so five in a row seldom all fail.
constexpr int most_attempts = 5;

/// A device gets this many experiments at a time: two launches' worth, with progress in between.
constexpr std::size_t batch_size = 256;

/// Of those, this many may need a launch of their own, so that a stop is heeded within a second.
constexpr std::size_t most_alone = 32;

constexpr std::chrono::seconds progress_interval{2};

/// Copying all the runs takes longer than the shortest studies do.
constexpr std::chrono::seconds save_interval{1};

std::span<const Experiment> next_batch(std::span<const Experiment> rest) {
  std::size_t count = 0;
  for (std::size_t alone = 0; count < std::min(batch_size, rest.size()) && alone < most_alone;
       ++count) {
    if (!is_chase(rest[count]) || rest[count]->level != Level::l1) ++alone;
  }
  return rest.first(count);
}

bool turns_to_another_subject(const Experiment& last, const Experiment& next) {
  return is_chase(next) && (!is_chase(last) || subject_of(*next) != subject_of(*last));
}

/// Tells whether a run is an attempt at `wanted`. It may have been pooled since.
auto attempts_at(Sweep sweep, const Experiment& wanted) {
  Experiment summed = wanted;
  if (is_chase(wanted) && wanted.as<Chase>().keep == Keep::per_warp)
    summed.edit<Chase>().keep = Keep::pooled;
  return [sweep, &wanted, summed](const Run& run) {
    return run.sweep == sweep && (run.experiment == wanted || run.experiment == summed);
  };
}

bool is_worth_repeating(const Run& run) {
  using enum Disturbance;
  const Disturbance disturbance = disturbance_of(run);
  return disturbance != none && disturbance != skipped;
}

}  // namespace

Campaign::Campaign(Device& device, Recording& recording, std::function<void()> checkpoint)
    : device_{&device}, recording_{&recording}, checkpoint_{std::move(checkpoint)} {
  std::ranges::move(recording.runs, std::back_inserter(earlier_));
  recording.runs.clear();
  // The studies note again those that still hold.
  recording.limitations.clear();
  // What was skipped may fit now, but what failed would fail again.
  earlier_.remove_if([](const Run& run) {
    return !run.measurement.unanswered.empty() && !run.measurement.failed_check;
  });
}

Campaign::~Campaign() { std::ranges::move(earlier_, std::back_inserter(recording_->runs)); }

void Campaign::expect(const std::vector<Chase>& likely) {
  likely_.clear();
  if (!device_->measures_anew() || source().kind != SourceKind::measured) return;
  for (const Chase& e : likely)
    if (!e.sm && goes_through_l1(e.path)) find_or_add(likely_, Experiment{e});
}

bool Campaign::measure_new(Sweep sweep, const std::vector<Experiment>& experiments) {
  for (; indexed_runs_ < recording_->runs.size(); ++indexed_runs_) {
    const Run& run = recording_->runs[indexed_runs_];
    positions_[{run.sweep.name, subject_of(run), run.experiment->footprint_bytes}].push_back(
        indexed_runs_);
  }
  std::vector<Experiment> pending;
  for (const Experiment& experiment : experiments) {
    experiment.check(device_);
    const bool tried = std::ranges::any_of(
        positions_[{sweep.name, subject_of(*experiment), experiment->footprint_bytes}],
        attempts_at(sweep, experiment),
        [&](std::size_t i) -> const Run& { return recording_->runs[i]; });
    if (!tried && std::ranges::find(pending, experiment) == pending.end())
      pending.push_back(experiment);
  }
  const bool any_new = !pending.empty();
  if (any_new && !recording_->runs.empty() &&
      turns_to_another_subject(recording_->runs.back().experiment, pending.front()))
    settle();
  for (int i = 0; i < most_attempts && !pending.empty(); ++i) pending = attempt(sweep, pending);
  likely_.clear();
  return any_new;
}

bool Campaign::optionally(const std::function<void()>& part) {
  try {
    part();
    return true;
  } catch (const NotRecorded&) {
    return false;
  }
}

void Campaign::note_lack(const std::string& what) {
  note_limitation("left out: " + what + ", which " +
                  (device_->measures_anew() ? "this device" : "the recording") + " lacks");
}

void Campaign::pool(std::size_t position) {
  Run& run = recording_->runs[position];
  run.experiment.edit<Chase>().keep = Keep::pooled;
  if (!run.measurement.histograms.empty()) run.measurement.histograms = {pooled(run.measurement)};
}

void Campaign::end_study() {
  settle();
  const auto now = std::chrono::steady_clock::now();
  if (!save_ || now < next_save_ || !std::exchange(unsaved_, false)) return;
  next_save_ = now + save_interval;
  Recording so_far = *recording_;
  so_far.runs.insert(so_far.runs.end(), earlier_.begin(), earlier_.end());
  save_(std::move(so_far));
}

Chase Campaign::on(const Subject& subject) const {
  Chase experiment;
  experiment.path = subject.path;
  experiment.texel_bytes = subject.texel_bytes;
  experiment.stride[0] = link_texels(subject.texel_bytes);
  experiment.carveout_bytes =
      is_uncached(subject.path) ? source().carveouts.back() : source().carveouts.front();
  experiment.sm = sm_;
  experiment.seed = recording_->seed;
  return experiment;
}

std::vector<Experiment> Campaign::attempt(Sweep sweep, const std::vector<Experiment>& experiments) {
  std::vector<Experiment> disturbed;
  for (std::span rest{experiments}; !rest.empty();) {
    const std::span<const Experiment> batch = next_batch(rest);
    rest = rest.subspan(batch.size());
    add_runs(sweep, batch);
    for (const Run& run : std::span{recording_->runs}.last(batch.size()))
      if (is_worth_repeating(run)) disturbed.push_back(run.experiment);
    if (const auto now = std::chrono::steady_clock::now();
        now - last_progress_ >= progress_interval) {
      log(Severity::progress, fmt::format("  {} experiments so far, now on {}",
                                          recording_->runs.size(), name_of(batch.back()->path)));
      last_progress_ = now;
    }
  }
  return disturbed;
}

void Campaign::add_runs(Sweep sweep, std::span<const Experiment> batch) {
  std::vector<Experiment> missing;
  for (const Experiment& experiment : batch) {
    std::list<Run>& held = earlier_.empty() ? foreseen_ : earlier_;
    const auto known = std::ranges::find_if(held, attempts_at(sweep, experiment));
    if (known == held.end()) {
      const auto ruling = std::ranges::find_if(
          ruled_out_, [&](const auto& rule) { return rule.first(experiment); });
      if (ruling == ruled_out_.end()) {
        missing.push_back(experiment);
        continue;
      }
      Measurement& m = recording_->runs.emplace_back(Run{sweep, experiment, {}}).measurement;
      m.unanswered = ruling->second;
      m.failed_check = true;
      continue;
    }
    recording_->runs.push_back(std::move(*known));
    held.erase(known);
  }
  if (missing.empty()) return;
  checkpoint_();
  unsaved_ = true;
  const std::size_t asked = missing.size();
  if (!likely_.empty()) foreseen_.clear();
  for (const Experiment& e : std::exchange(likely_, {})) find_or_add(missing, e);
  std::vector<Measurement> measurements = device_->run(missing);
  for (std::size_t i = 0; i < missing.size(); ++i) {
    Run run{sweep, missing[i], std::move(measurements[i])};
    if (i < asked)
      recording_->runs.push_back(std::move(run));
    else if (is_quiet(run))
      foreseen_.push_back(std::move(run));
  }
}

void run_campaign(Device& device, Recording& recording, const std::function<void(Campaign&)>& plan,
                  std::function<void()> checkpoint) {
  recording.source = device.source();
  {
    Campaign campaign{device, recording, std::move(checkpoint)};
    plan(campaign);
  }
  std::set<Subject> subjects;
  for (const Run& run : recording.runs) subjects.insert(subject_of(run));
  recording.limits.clear();
  for (const auto& [path, texel_bytes] : subjects)
    recording.limits.push_back({path, texel_bytes, device.max_extent(path, texel_bytes)});
}

}  // namespace texprobe
