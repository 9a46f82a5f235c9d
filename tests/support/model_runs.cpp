#include "model_runs.hpp"

#include <stdexcept>
#include <utility>

#include "host/devices/model/model_device.hpp"
#include "probes/core/probe.hpp"
#include "texprobe/analysis.hpp"

namespace texprobe::testing {
namespace {

const Value& ok_value(const Estimate& estimate) {
  if (estimate.status == Status::ok) return estimate.value;
  throw std::runtime_error(estimate.name + " is " + name_of(estimate.status) + ": " +
                           estimate.reason);
}

}  // namespace

Recording record(Device& device, std::string_view study, const Axes& axes) {
  Recording recording;
  recording.source = device.source();
  recording.study = study;
  Campaign campaign{device, recording};
  const Probe& probe = *find_probe(study);
  probe.keep_to_chosen_sm(campaign, axes);
  probe.study.run(campaign, axes);
  return recording;
}

Recording record(Device& device, const trace::Texels& texels, const Axes& axes) {
  Recording recording;
  recording.source = device.source();
  recording.study = "trace";
  Campaign campaign{device, recording};
  trace::measure(campaign, axes, texels);
  return recording;
}

Recording record(std::string_view parameters, const trace::Texels& texels) {
  return record(*open_model(parse_model(parameters)), texels);
}

Recording record(std::string_view parameters, std::string_view study, const Axes& axes) {
  return record(*open_model(parse_model(parameters)), study, axes);
}

Axes on(const std::vector<Path>& paths, const std::vector<std::uint32_t>& texel_bytes) {
  Axes axes;
  axes = axes.with(setting::path, paths);
  axes = axes.with(setting::texel_bytes, texel_bytes);
  return axes;
}

Estimate estimate_of(const Findings& findings, std::string_view name, const Labels& given) {
  for (const Estimate& estimate : findings.estimates)
    if (matches(estimate, name, given)) return estimate;
  throw std::runtime_error("the findings have no such " + std::string{name});
}

Estimate estimate_of(const Recording& recording, std::string_view name, const Labels& given) {
  return estimate_of(analyze(recording), name, given);
}

double ok_number(const Estimate& estimate) { return std::get<double>(ok_value(estimate)); }

Coord ok_shape(const Estimate& estimate) { return std::get<Coord>(ok_value(estimate)); }

}  // namespace texprobe::testing
