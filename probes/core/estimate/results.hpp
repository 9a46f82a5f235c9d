#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "probes/core/estimate/runs.hpp"
#include "texprobe/analysis.hpp"

/// From a recording to its findings.
namespace texprobe {

/// The part of a probe that draws conclusions. docs/method.md explains each one.
struct Estimator {
  /// The sweeps that the probe is about, as opposed to those that it builds on.
  std::vector<Sweep> sweeps;
  /// The estimates that answer its question. Others in its findings were found on the way.
  std::vector<std::string_view> answers;
  /// It has one of the three functions `from_`, unless it leaves its runs to another probe's
  /// estimator. They return nothing where the recording has no runs for them.
  Estimates (*from_chases)(const IndexedRecording&, const Subject&) = nullptr;
  Estimates (*from_recording)(const IndexedRecording&) = nullptr;
  /// The estimates on the same subject that its study planned with. Unless each of them is `ok`,
  /// the analysis withdraws what it found.
  std::vector<std::string_view> premises{};
  /// The same for a lower bound, if that needs less.
  std::optional<std::vector<std::string_view>> premises_of_bounds{};
  /// It also gets the estimates of the other two kinds.
  Estimates (*from_known)(const IndexedRecording&, const Estimates&) = nullptr;
  /// The other sweeps that its study records.
  std::vector<Sweep> other_sweeps{};
  /// Why the device that made the recording cannot show what the probe finds; nothing if it can.
  std::string (*obstacle)(const IndexedRecording&, const Subject&) = nullptr;
  std::vector<std::string> (*warnings)(const Recording&, const Estimates&) = nullptr;
};

/// What every probe's estimator makes of `recording`.
Findings findings_of(const IndexedRecording& recording);

/// All that a view gets.
struct Results {
  const Recording& recording;
  std::shared_ptr<const IndexedRecording> indexed;
  Findings findings;
  /// One for each run, or for each footprint of an imported curve.
  std::vector<Point> points;
  /// The reader has asked for what a view would otherwise leave out.
  bool in_full = false;
  /// If the recording was read from a file: its name, and the options that read it, fit for a
  /// shell.
  std::string file{};
  std::string file_options{};
  /// The command writes code with `--emit`.
  bool emits = false;
};

/// `tabulate`, which shares its thresholds with the estimates of `recording`.
std::vector<Point> points_of(const IndexedRecording& recording);

/// `recording` must outlive them.
Results results_of(const Recording& recording, const AnalysisOptions& options,
                   ForEach for_each = in_turn);

inline Results results_of(const Recording& recording) {
  return results_of(recording, recording.options);
}

/// An `Estimator::obstacle` for what lies beyond one SM's view of the caches. A twin has one L2
/// that is as near to every SM, and no TLB.
inline std::string beyond_a_twin(const IndexedRecording& recording, const Subject& /*subject*/) {
  return recording.source.twin
             ? "a twin does not simulate this; measure it, or replay the recording"
             : "";
}

}  // namespace texprobe
