#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "probes/core/study/chases.hpp"
#include "probes/core/study/grids.hpp"
#include "probes/core/study/inputs.hpp"
#include "probes/core/study/sweep_syntax.hpp"

namespace texprobe {

/// An option as the help shows it.
struct Option {
  /// "output", or "output,o" if it can also be written as `-o`.
  std::string name;
  /// What the help calls its value; nothing for a flag.
  std::string value_name;
  std::string help;
  bool repeats = false;
  /// The help lists it under "Options for `group`"; the command's own have none.
  std::string group{};
};

/// `options`, under the heading of `group`.
inline std::vector<Option> grouped(const std::string& group, std::vector<Option> options) {
  for (Option& option : options) option.group = group;
  return options;
}

/// An option that sets one of a recording's `options`, so that `analyze` takes it too.
struct AnalysisOption {
  Option option;
  double AnalysisOptions::* field;
  double (*parse)(const std::string&);
};

using Plan = std::function<void(Campaign&)>;

/// The part of a probe that plans and runs its experiments.
struct Study {
  std::string question;
  /// Options that show it off, for the help.
  std::string_view example;
  /// The settings that it sweeps, beside the path and the texel size.
  std::vector<Setting> settings;
  void (*run)(Campaign&, const Axes&) = nullptr;
  /// Where `characterize` finds it worth the time. No texel size leaves the choice to the study.
  std::vector<Path> characterized_paths{};
  std::vector<std::uint32_t> characterized_texel_bytes{link_bytes};
  /// The paths that it takes beside those that go through L1.
  std::vector<Path> tables{};
  /// Its own kernels. Without any, it only chases.
  std::vector<const Kernel*> kernels{};
  std::vector<AnalysisOption> analysis_options{};

  /// A study whose `options` name files has `prepare` in place of `run`. That reads them before a
  /// device is opened, and returns what is then to be done.
  std::vector<Option> options{};
  Plan (*prepare)(const Request&, const Axes&, const Inputs&) = nullptr;
  /// If it is a command of its own, and not one of `texprobe probe`: what follows its name in
  /// the usage, and the option under which a Request has the one word that may follow it.
  std::string_view usage{};
  Option operand{};
  /// If it can write code for the user: the help of `--emit`.
  std::string_view emits{};
};

}  // namespace texprobe
