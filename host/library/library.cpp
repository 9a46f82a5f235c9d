// The library's functions that join its parts: analyzing, and measuring from a program.

#include "host/devices/open.hpp"
#include "host/formats/trace_reader.hpp"
#include "host/teaching/labs/withheld.hpp"
#include "texprobe/measure.hpp"

namespace texprobe {

Findings analyze(const Recording& recording, const AnalysisOptions& options) {
  return lab::withheld_if_sealed(findings_of({recording, options}));
}

std::shared_ptr<Device> open_device(const std::string& name) {
  if (std::shared_ptr<Device> device = device_called(name)) return device;
  throw InputError(
      "'" + name +
      "' is neither a GPU's number nor model[:KEY=VALUE,...], twin:FILE or replay:FILE");
}

Recording run_probe(Device& device, const std::string& name,
                    const std::map<std::string, std::string>& options) {
  const Probe& probe = probe_called(name);
  Request request{{}, name};
  for (const auto& [option, text] : options) {
    demand(std::ranges::count(probe.options(), option, &Option::name) > 0,
           fmt::format("the probe {} has no option '{}'; choose from {}", name, option,
                       joined(probe.options(), &Option::name)));
    request.options[option] = {text};
  }
  const Plan plan = probe.plan_for(request, formats::users_files());
  Recording recording = start_recording(request);
  run_campaign(device, recording, plan);
  return recording;
}

}  // namespace texprobe
