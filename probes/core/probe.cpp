#include <fmt/chrono.h>
#include <algorithm>
#include <ctime>

#include "probes/core/probe.hpp"

namespace texprobe {

namespace {

bool sweeps_sms(const Probe& probe) {
  return std::ranges::count(probe.study.settings, setting::sm.name, &Setting::name) > 0;
}

/// The names of the probes of `texprobe probe` of which `holds` is true.
std::string names_where(const auto& holds) {
  return joined(all_probes(), [&](const Probe& probe) {
    return probe.is_listed() && holds(probe) ? probe.name : "";
  });
}

void check_paths_and_sms(const Probe& probe, const Axes& axes) {
  for (const Path path : axes.of(setting::path)) {
    const auto takes = [&](const Probe& p) { return std::ranges::count(p.study.tables, path) > 0; };
    demand(goes_through_l1(path) || takes(probe),
           "--path " + name_of(path) + " is for the probes " + names_where(takes));
  }
  demand(axes.of(setting::sm).size() < 2 || sweeps_sms(probe),
         "--sm takes one SM here; `probe " + names_where(sweeps_sms) + "` compares several");
}

}  // namespace

std::vector<Setting> Probe::settings() const {
  std::vector<Setting> all{setting::path};
  if (study.usage.empty()) all.push_back(setting::texel_bytes);
  append(all, study.settings);
  if (study.kernels.empty() && !sweeps_sms(*this)) all.push_back(setting::sm);
  return all;
}

std::vector<Option> Probe::options() const {
  std::vector<Option> all = study.options;
  const std::size_t first_shared = all.size();
  for (const Setting& s : settings()) {
    Option option = option_of(s);
    if (s.name == setting::path.name) {
      std::vector<Path> paths = all_of<Path>();
      append(paths, study.tables);
      option.help = fmt::format("{}. Choose from {}, all.", s.help, joined(paths, name_of<Path>));
    }
    if (s.name == setting::sm.name && !sweeps_sms(*this)) option.group = measurement_group;
    all.push_back(option);
  }
  for (const AnalysisOption& own : study.analysis_options) all.push_back(own.option);
  // What all of a probe's groups of options share goes with the last.
  for (Option& option : std::span{all}.subspan(first_shared))
    if (first_shared > 0 && option.group.empty()) option.group = all[first_shared - 1].group;
  all.push_back(seed_option);
  return all;
}

void Probe::keep_to_chosen_sm(Campaign& campaign, const Axes& axes) const {
  if (axes.has(setting::sm) && !sweeps_sms(*this))
    campaign.keep_to_sm(axes.of(setting::sm).front());
}

Plan Probe::plan_for(const Request& request, const Inputs& inputs) const {
  const Axes axes = axes_from(settings(), request);
  check_paths_and_sms(*this, axes);
  const std::vector<Path> paths = axes.of(setting::path);
  for (const AnalysisOption& own : study.analysis_options)
    demand(
        !request.has(own.option.name) || !is_listed() || paths.empty() ||
            std::ranges::any_of(paths, goes_through_l1),
        "--" + own.option.name + " does not apply to --path " + joined(paths, name_of<Path>, ","));
  Plan plan = [run = study.run, axes](Campaign& campaign) { run(campaign, axes); };
  if (study.prepare != nullptr) plan = study.prepare(request, axes, inputs);
  return [this, plan, axes](Campaign& campaign) {
    keep_to_chosen_sm(campaign, axes);
    plan(campaign);
  };
}

std::span<const Probe> all_probes() {
  static const std::vector<Probe> probes = listed_probes();
  return probes;
}

const Probe* find_probe(std::string_view name) {
  const auto found = std::ranges::find(all_probes(), name, &Probe::name);
  return found == all_probes().end() || !found->measures() ? nullptr : &*found;
}

const Probe& probe_called(const std::string& name) {
  const Probe* const probe = find_probe(name);
  if (probe != nullptr && probe->is_listed()) return *probe;
  throw InputError(
      (name.starts_with('-') ? "a probe's name must come before '" : "unknown probe '") + name +
      "'; choose from " + names_where([](const Probe&) { return true; }));
}

Sweep sweep_called(std::string_view name) {
  static const std::vector<const char*> names = [] {
    std::vector<Sweep> sweeps{custom_sweep};
    for (const Probe& probe : all_probes())
      for (const auto* list : {&probe.estimator.sweeps, &probe.estimator.other_sweeps})
        for (const Sweep sweep : *list) find_or_add(sweeps, sweep);
    std::vector<const char*> all(sweeps.size());
    std::ranges::transform(sweeps, all.begin(), [](Sweep sweep) { return sweep.name.data(); });
    return all;
  }();
  return {names[position_among(names, name, "sweep")]};
}

std::vector<const Kernel*> all_kernels() {
  std::vector kernels{&Chase::kernel()};
  for (const Probe& probe : all_probes()) append(kernels, probe.study.kernels);
  return kernels;
}

const Kernel& kernel_called(std::string_view name) {
  struct Index {
    std::vector<const char*> names;
    std::vector<const Kernel*> owners;
  };
  static const Index known = [] {
    Index all;
    for (const Kernel* const kernel : all_kernels()) {
      all.names.insert(all.names.end(), kernel->names.begin(), kernel->names.end());
      all.owners.resize(all.names.size(), kernel);
    }
    return all;
  }();
  return *known.owners[position_among(known.names, name, "kernel")];
}

Option option_of(const Setting& s) {
  if (s.names.empty()) return {s.option, s.unit == Unit::flag ? "" : "SWEEP", s.help};
  return {s.option, "LIST", fmt::format("{}. Choose from {}, all.", s.help, joined(s.names))};
}

std::uint64_t seed_of(const Request& request) {
  std::uint64_t seed = Parameters{}.seed;
  request.read_into(seed, seed_option.name,
                    [](const std::string& text) { return parse_count(text, UINT64_MAX); });
  return seed;
}

std::vector<Option> analysis_options(bool only_characterized) {
  std::vector<Option> all;
  for (const Probe& probe : all_probes()) {
    if (only_characterized && probe.study.characterized_paths.empty()) continue;
    for (const AnalysisOption& own : probe.study.analysis_options)
      if (std::ranges::count(all, own.option.name, &Option::name) == 0) all.push_back(own.option);
  }
  return all;
}

AnalysisOptions options_from(const OptionValues& request, AnalysisOptions options) {
  for (const Probe& probe : all_probes())
    for (const auto& [option, field, parse] : probe.study.analysis_options)
      request.read_into(options.*field, option.name, parse);
  return options;
}

Recording start_recording(const Request& request) {
  Recording recording;
  recording.version = TEXPROBE_VERSION;
  recording.created = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)));
  recording.command_line = command_of(request);
  recording.requests = {request};
  recording.study = request.probe;
  recording.options = options_from(request);
  recording.seed = seed_of(request);
  return recording;
}

std::string command_of(const Request& request) {
  const Probe* const probe = find_probe(request.probe);
  std::string command = probe != nullptr && probe->is_listed() ? "texprobe probe " : "texprobe ";
  command += shell_word(request.probe);
  for (const auto& [name, texts] : request.options) {
    for (const std::string& text : texts) {
      if (probe == nullptr || name != probe->study.operand.name)
        command += " " + shell_word("--" + name);
      if (!text.empty()) command += " " + shell_word(text);
    }
  }
  return command;
}

std::vector<Sheet> measurements_of(const Probe& probe, Results results) {
  results.findings.estimates.clear();
  if (probe.view.measurements != nullptr) return probe.view.measurements(results);
  return {run_table(results, quiet_points(results, probe.estimator.sweeps))};
}

}  // namespace texprobe
