#include <algorithm>

#include "host/report/document/document.hpp"

namespace texprobe::report {
namespace {

std::string option_text(const Setting& s, const Value& value) {
  std::string text = s.unit == Unit::bytes ? label_text(s.name, value) : value_text(value);
  std::erase(text, ' ');
  // A size that is not a whole number of its unit may have been rounded.
  return text.find('.') == std::string::npos ? text : value_text(value);
}

/// What the user asked of the probe that made `recording`; nothing if several did.
Request own_request(const Recording& recording) {
  const auto own = std::ranges::find(recording.requests, recording.study, &Request::probe);
  return own == recording.requests.end() ? Request{} : *own;
}

/// Whether `own` takes every setting of `other`, and so can repeat a single run of it.
bool stands_in_for(const Probe& own, const Probe& other) {
  const auto takes = [&](const Setting& s) {
    return std::ranges::count(own.study.settings, s.name, &Setting::name) > 0;
  };
  return !other.study.settings.empty() && std::ranges::all_of(other.study.settings, takes);
}

std::string device_option(const Recording& recording) {
  const Source& source = recording.source;
  if (source.kind != SourceKind::simulated) return "";
  if (const std::string named = own_request(recording).device; source.twin && !named.empty())
    return " --device " + shell_word(named);
  // People paste this into a shell, so only a model's own kind of name is let through.
  const bool plain = source.device.starts_with("model") &&
                     source.device.find_first_not_of(
                         "abcdefghijklmnopqrstuvwxyzKMGB0123456789:=,.-") == std::string::npos;
  return " --device " + (plain ? source.device : "DEVICE");
}

}  // namespace

std::string repeat_command(const Results& results, const Probe& of_chart, const Panel& panel) {
  const Recording& recording = results.recording;
  if (recording.source.kind == SourceKind::imported)
    return "texprobe analyze " + (results.file.empty() ? "FILE" : shell_word(results.file)) +
           results.file_options;
  const Probe* probe = panel.probe.empty() ? &of_chart : find_probe(panel.probe);
  const Probe* const own = own_probe(recording);
  std::string flags = panel.flags;
  Labels drawn = panel.drawn;
  bool one_run = panel.one_run;
  // What a single probe measured on its way is repeated by that probe, unless it needs a file.
  if (own != nullptr && own != probe && own->study.run != nullptr) {
    if (!stands_in_for(*own, *probe)) {
      flags = "--all";
      one_run = false;
      std::erase_if(drawn, [](const auto& one) {
        return one.first != key::path.name && one.first != key::texel_bytes.name;
      });
    }
    probe = own;
  }
  std::string command =
      joined(std::array<std::string_view, 3>{"texprobe probe", probe->name, flags}, {}, " ");
  for (const Setting& s : probe->settings()) {
    std::string values = joined(
        drawn,
        [&](const auto& one) { return one.first == s.name ? option_text(s, one.second) : ""; },
        ",");
    // Along the chart's own axes the user's list holds, since the probe adds its yardsticks to it.
    const bool along = (values.empty() && !one_run) || s.name == key::sm.name ||
                       values.find(',') != std::string::npos;
    if (const std::string listed = own_request(recording).text(s.option).value_or("");
        along && probe == own && !listed.empty())
      values = shell_word(listed);
    if (!values.empty()) command += fmt::format(" --{} {}", s.option, values);
  }
  for (const auto& [option, field, parse] : probe->study.analysis_options)
    if (const double value = results.indexed->options.*field; value != AnalysisOptions{}.*field)
      command += fmt::format(" --{} {}", option.name, number_text(value));
  if (recording.seed != 1) command += " --seed " + std::to_string(recording.seed);
  return command + device_option(recording);
}

}  // namespace texprobe::report
