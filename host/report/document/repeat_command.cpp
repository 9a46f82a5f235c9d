#include <algorithm>

#include "recorded_option.hpp"
#include "study.hpp"
#include "views/view.hpp"

namespace texprobe::report {
namespace {

std::string option_text(const Setting& s, const Value& value) {
  std::string text = s.unit == Unit::bytes ? label_text(s.name, value) : value_text(value);
  std::erase(text, ' ');
  // A size that is not a whole number of its unit may have been rounded.
  return text.find('.') == std::string::npos ? text : value_text(value);
}

std::string tolerance_option(const Findings& findings) {
  for (const Estimate& e : findings.estimates) {
    const double tolerance =
        matches(e, quantity::locality_window) ? number_in(label(e.details, "tolerance")) : 0;
    if (tolerance > 0)
      return tolerance == AnalysisOptions{}.tolerance ? ""
                                                      : " --tolerance " + number_text(tolerance);
  }
  return "";
}

std::string device_option(const Recording& recording) {
  const Source& source = recording.source;
  if (source.kind != SourceKind::simulated) return "";
  if (const std::string named = recorded_option(recording, "device"); named.starts_with("twin:"))
    return " --device " + named;
  // People paste this into a shell, so only a model's own kind of name is let through.
  const bool plain = source.device.starts_with("model") &&
                     source.device.find_first_not_of(
                         "abcdefghijklmnopqrstuvwxyzKMGB0123456789:=,.-") == std::string::npos;
  return " --device " + (plain ? source.device : "DEVICE");
}

}  // namespace

std::string repeat_command(const Results& results, std::string_view probe, const Panel& panel) {
  const Recording& recording = results.recording;
  if (recording.source.kind == SourceKind::imported)
    return "texprobe analyze " + (results.file.empty() ? "FILE" : shell_word(results.file)) +
           results.file_options;
  std::string words{panel.probe.empty() ? probe : panel.probe};
  Labels drawn = panel.drawn;
  bool one_run = panel.one_run;
  const studies::Study* const own = studies::find_study(recording.study);
  // Both take every setting of a warp-wide run.
  if (words == "occupancy" && recording.study == "spread") words = recording.study;
  // What a single probe measured on its way is repeated by that probe. A trace would need its file.
  if (own != nullptr && split(words, " ").front() != own->name &&
      own->name != Parts<Probe::trace>::name && own->name != Parts<Probe::carveout>::name) {
    words = recording.study + " --all";
    one_run = false;
    std::erase_if(drawn, [](const auto& one) {
      return one.first != key::path.name && one.first != key::texel_bytes.name;
    });
  }
  const studies::Study& study = *studies::find_study(split(words, " ").front());
  std::string command = "texprobe probe " + words;
  for (const Setting& s : study.settings) {
    std::string values = joined(
        drawn,
        [&](const auto& one) { return one.first == s.name ? option_text(s, one.second) : ""; },
        ",");
    // Along the chart's own axes the user's list holds, since the probe adds its yardsticks to it.
    const bool along = (values.empty() && !one_run) || s.name == std::string_view{key::sm.name} ||
                       values.find(',') != std::string::npos;
    if (const std::string listed = recorded_option(recording, s.option);
        along && &study == own && !listed.empty())
      values = listed;
    if (!values.empty()) command += fmt::format(" --{} {}", s.option, values);
  }
  if (study.name == Parts<Probe::spread>::name) command += tolerance_option(results.findings);
  if (recording.seed != 1) command += " --seed " + std::to_string(recording.seed);
  return command + device_option(recording);
}

}  // namespace texprobe::report
