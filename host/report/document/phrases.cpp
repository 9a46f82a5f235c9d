#include "phrases.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>

namespace texprobe::report {

Picked pick(const Findings& findings, std::string_view name, const Labels& given) {
  Picked picked;
  for (const Estimate& estimate : findings.estimates) {
    if (matches(estimate, name, given)) picked.push_back(&estimate);
  }
  return picked;
}

Picked pick_ok(const Findings& findings, std::string_view name, const Labels& given) {
  Picked picked = pick(findings, name, given);
  std::erase_if(picked, [](const Estimate* e) { return e->status != Status::ok; });
  return picked;
}

const Estimate* ok_estimate(const Findings& findings, std::string_view name, const Labels& given) {
  return typical(pick_ok(findings, name, given));
}

const Estimate* typical(const Picked& estimates) {
  const auto best = std::ranges::max_element(estimates, {}, [](const Estimate* e) {
    return std::pair{label(e->given, "texel_bytes") == Value{4.0},
                     label(e->given, "path") == Value{"tex1d"}};
  });
  return best == estimates.end() ? nullptr : *best;
}

double number_of(const Value& value) {
  const double* const number = std::get_if<double>(&value);
  return number == nullptr ? 0 : *number;
}

std::string given_text(const Estimate& estimate, std::string_view name) {
  return label_text(name, label(estimate.given, name));
}

std::string subject_text(const Estimate& estimate) {
  const std::string path = given_text(estimate, "path");
  if (path.empty()) return "";
  return path + ", " + value_text(label(estimate.given, "texel_bytes"), "") + "-byte texels";
}

std::string options_text(const Estimate& estimate, std::initializer_list<std::string_view> names) {
  std::string text;
  for (const std::string_view name : names) {
    const Value value = label(estimate.given, name);
    if (value == Value{}) continue;
    const std::string_view option =
        name == "texel_bytes" ? "texel-bytes" : name.substr(0, name.find('_'));
    text += " --" + std::string{option} + " " + value_text(value, "");
  }
  return text;
}

std::string stated(const Estimate& estimate) {
  if (estimate.value == Value{}) return name_of(estimate.status) + ", because " + estimate.reason;
  const std::string value = value_with_unit(estimate);
  if (estimate.status == Status::lower_bound) return "at least" + value.substr(value.find(' '));
  const std::string interval = interval_text(estimate);
  return value + (interval.empty() ? "" : " (" + interval + ")");
}

std::string level_text(const std::string& name) { return boost::algorithm::to_upper_copy(name); }

std::string command_for(const Recording& recording, const std::string& arguments) {
  const Source& source = recording.source;
  if (source.kind == SourceKind::imported) return "texprobe analyze FILE";
  std::string command = "texprobe probe " + arguments;
  if (recording.seed != 1) command += " --seed " + std::to_string(recording.seed);
  if (source.kind != SourceKind::simulated) return command;
  // People paste this into a shell, so only a model's own kind of name is let through.
  const bool plain = source.device.starts_with("model") &&
                     source.device.find_first_not_of(
                         "abcdefghijklmnopqrstuvwxyzKMGB0123456789:=,.-") == std::string::npos;
  return command + " --device " + (plain ? source.device : "DEVICE");
}

View& view_called(Figure& figure, const std::string& label, const std::string& command) {
  const auto known = std::ranges::find(figure.views, label, &View::label);
  return known == figure.views.end() ? figure.views.emplace_back(View{label, command, {}, {}})
                                     : *known;
}

void show_first(Figure& figure, std::string_view start) {
  const auto first = std::ranges::find_if(
      figure.views, [&](const View& view) { return view.label.starts_with(start); });
  if (first != figure.views.end()) std::rotate(figure.views.begin(), first, first + 1);
}

}  // namespace texprobe::report
