#pragma once

#include <span>
#include <string_view>

#include "probes/core/estimate/launches.hpp"
#include "probes/core/estimate/results.hpp"
#include "probes/core/study/study.hpp"
#include "probes/core/view/view.hpp"

/// A probe, and the list of them all. Every probe includes this file.
namespace texprobe {

struct Probe {
  /// The name of its folder, of its namespace and of its command.
  std::string_view name;
  Study study;
  Estimator estimator;
  View view;

  /// Whether it measures. One that does not describes what other probes or tools have measured.
  [[nodiscard]] bool measures() const { return study.run != nullptr || study.prepare != nullptr; }

  /// Whether `texprobe probe` offers it. Any other that measures is a command of its own.
  [[nodiscard]] bool is_listed() const { return measures() && study.usage.empty(); }

  /// Whether `estimate` belongs in its section of a report.
  [[nodiscard]] bool has(const Estimate& estimate) const {
    return is_of_table(estimate) ? view.table == key::path.of(estimate)
                                 : std::ranges::count(estimator.answers, estimate.name) > 0;
  }

  /// Its study's settings, and those that every probe of its kind has.
  [[nodiscard]] std::vector<Setting> settings() const;

  /// All the options that decide what it measures.
  [[nodiscard]] std::vector<Option> options() const;

  /// Keeps `campaign` to the SM in `axes`, if they have one and its study does not sweep SMs.
  void keep_to_chosen_sm(Campaign& campaign, const Axes& axes) const;

  /// What it does for `request`. Throws InputError for an option's value, or a file, that is wrong.
  [[nodiscard]] Plan plan_for(const Request& request, const Inputs& inputs) const;
};

/// In the order of the list in probes/CMakeLists.txt, which is that of the findings and the help.
std::span<const Probe> all_probes();

/// The probe of that name if it measures, or else null.
const Probe* find_probe(std::string_view name);

/// The same for `texprobe probe NAME`. Throws InputError, listing them, if there is none.
const Probe& probe_called(const std::string& name);

/// The chase, and each probe's own kernels.
std::vector<const Kernel*> all_kernels();

/// Each throws InputError for a name that no probe has.
Sweep sweep_called(std::string_view name);
const Kernel& kernel_called(std::string_view name);

/// The help's heading for the options that say where and how a probe runs.
inline constexpr auto measurement_group = "the measurement";

Option option_of(const Setting& setting);
inline const Option seed_option{"seed", "N", "fixes the random chains (default 1)", false,
                                measurement_group};

std::uint64_t seed_of(const Request& request);

/// The analysis options of every probe, or of those that a characterization runs.
std::vector<Option> analysis_options(bool only_characterized = false);

/// `options`, with those that `request` has in place of theirs.
AnalysisOptions options_from(const OptionValues& request, AnalysisOptions options = {});

/// A recording of `request` that has no source and no runs yet.
Recording start_recording(const Request& request);

/// The command that makes `request` again, as a shell would take it.
std::string command_of(const Request& request);

/// What `--raw` shows of a recording that `probe` made.
std::vector<Sheet> measurements_of(const Probe& probe, Results results);

}  // namespace texprobe

// It declares `study`, `estimator` and `view` in the namespace of each probe.
#include "listed_probes.hpp"
