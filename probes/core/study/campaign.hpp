#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <list>
#include <map>
#include <tuple>
#include <vector>

#include "probes/core/study/axes.hpp"
#include "texprobe/detail/lists.hpp"

namespace texprobe {

/// Where a study's messages go. The library drops them.
enum class Severity : std::uint8_t { progress, warning, error };
using Log = std::function<void(Severity, const std::string&)>;

/// Runs the experiments of one or more studies on a device, and adds them to a recording.
class Campaign {
 public:
  /// The runs that `recording` already has are taken out, and come back as the studies ask for
  /// them, in place of new ones. So a study that was stopped takes the same course again, and goes
  /// on from there. `checkpoint` is called before each use of the device, and may throw.
  Campaign(Device& device, Recording& recording, std::function<void()> checkpoint = [] {});
  Campaign(const Campaign&) = delete;
  Campaign& operator=(const Campaign&) = delete;
  /// Puts back the earlier runs that no study asked for.
  ~Campaign();

  /// Runs those of `experiments` that `sweep` has not tried yet, and repeats the disturbed ones.
  /// So a study can ask for what it builds on without knowing whether another study already has.
  /// Returns whether anything was new.
  template <std::convertible_to<Experiment> Kind>
  bool measure(Sweep sweep, const std::vector<Kind>& experiments) {
    return measure_new(sweep, {experiments.begin(), experiments.end()});
  }

  /// A GPU has idle SMs beside chases that hit L1. So the next call of `measure` also runs those
  /// that a search is `likely` to ask for later. The recording gets them only if the search does.
  void expect(const std::vector<Chase>& likely);

  /// False if the device lacks something for `experiment`: a replay its run, or a GPU its OpenGL.
  [[nodiscard]] bool can_measure(const Experiment& experiment) const {
    return device_->can_answer(experiment);
  }

  /// Runs a `part` of a study that the rest can do without. Returns false if it ended early
  /// because a replay lacks one of its experiments, as the recording of an older release may.
  static bool optionally(const std::function<void()>& part);

  /// Has the findings warn that `what` was left out, because the device lacks it.
  void note_lack(const std::string& what);

  /// See Device::allows_searches.
  [[nodiscard]] bool may_search() const { return device_->allows_searches(); }

  /// Keeps only the sum of the warps' histograms in the run at `position`. It still counts as the
  /// experiment that was asked for.
  void pool(std::size_t position);

  /// From now on, the experiments that a failed check has `spoiled` are not run, but recorded with
  /// its `reason`.
  void rule_out(std::function<bool(const Experiment&)> spoiled, std::string reason) {
    ruled_out_.emplace_back(std::move(spoiled), std::move(reason));
  }

  /// Records what limits the results and no run shows, so that the findings can warn of it.
  void note_limitation(const std::string& text) { find_or_add(recording_->limitations, text); }

  /// Notes that no search is under way. So does turning from one subject's chases to another's.
  void settle() { settled_runs_ = recording_->runs.size(); }
  /// Has `save` called with all the runs there are, after each study that measured something,
  /// unless it was called within the last second.
  void after_each_study(std::function<void(Recording)> save) { save_ = std::move(save); }
  void end_study();
  [[nodiscard]] std::size_t settled_runs() const { return settled_runs_; }

  /// From now on, chases start with this `sm`.
  void keep_to_sm(std::uint32_t sm) { sm_ = sm; }

  /// The start of every chase on `subject`: one lane, the smallest carve-out, the user's seed.
  [[nodiscard]] Chase on(const Subject& subject) const;

  [[nodiscard]] Device& device() const { return *device_; }
  [[nodiscard]] const Source& source() const { return device_->source(); }
  [[nodiscard]] const Recording& recording() const { return *recording_; }

  Log log = [](Severity, const std::string&) {};

 private:
  bool measure_new(Sweep sweep, const std::vector<Experiment>& experiments);
  /// Returns the experiments that were disturbed.
  std::vector<Experiment> attempt(Sweep sweep, const std::vector<Experiment>& experiments);
  /// Adds a run for each experiment of `batch`: an earlier one if there is any, or else a new one.
  void add_runs(Sweep sweep, std::span<const Experiment> batch);

  Device* device_;
  Recording* recording_;
  std::function<void()> checkpoint_;
  std::function<void(Recording)> save_;
  bool unsaved_ = false;
  std::chrono::steady_clock::time_point next_save_;
  std::optional<std::uint32_t> sm_;
  std::list<Run> earlier_;
  std::vector<Experiment> likely_;
  std::list<Run> foreseen_;
  /// Where the first `indexed_runs_` lie in the recording, by their sweep, subject and footprint.
  std::map<std::tuple<std::string_view, Subject, std::uint64_t>, std::vector<std::size_t>>
      positions_;
  std::size_t indexed_runs_ = 0;
  std::vector<std::pair<std::function<bool(const Experiment&)>, std::string>> ruled_out_;
  std::size_t settled_runs_ = 0;
  std::chrono::steady_clock::time_point last_progress_ = std::chrono::steady_clock::now();
};

/// Runs `plan` as one campaign. `recording` also gets the source of `device`, and the largest image
/// of each subject that was measured, since a replay must plan as `device` did.
void run_campaign(
    Device& device, Recording& recording, const std::function<void(Campaign&)>& plan,
    std::function<void()> checkpoint = [] {});

}  // namespace texprobe
