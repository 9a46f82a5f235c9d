#include "host/teaching/page/command_runner.hpp"

#include <iterator>
#include <sstream>

#include "host/devices/replay/replay_device.hpp"
#include "host/options/command_options.hpp"
#include "host/report/terminal/terminal.hpp"
#include "host/teaching/labs/handouts.hpp"
#include "host/teaching/labs/shown_text.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::page {
namespace {

/// The probe that the first words of a command name. They are taken out of `words`.
const Probe& take_probe(std::vector<std::string>& words) {
  const auto take = [&] {
    std::string first = words.empty() ? "" : words.front();
    if (!words.empty()) words.erase(words.begin());
    return first;
  };
  std::string verb = take();
  if (verb == "texprobe") verb = take();
  if (verb == "probe") return probe_called(take());
  const Probe* const probe = find_probe(verb);
  demand(probe != nullptr && !probe->study.usage.empty(),
         "this page runs `texprobe probe NAME` and the patterns of lab 6");
  return *probe;
}

Inputs no_files() {
  const InputError refusal{"this page reads no trace or source; use the program in a terminal"};
  return {[=](const std::string&) -> std::string { throw InputError{refusal}; },
          [=](const std::string&, const TraceBounds&) -> Trace { throw InputError{refusal}; },
          [=](const std::string&) -> NumberArray { throw InputError{refusal}; },
          [=](const std::string&) -> KernelLaunch { throw InputError{refusal}; }};
}

void read_options(CommandOptions& options, const std::vector<std::string>& words,
                  std::size_t most_operands) {
  try {
    options.read(words);
  } catch (const InputError& error) {
    throw InputError(std::string{error.what()} + "; on this page the command takes --" +
                     joined(options.declared(), &Option::name, ", --"));
  }
  if (options.operands().size() > most_operands)
    throw InputError("unexpected word '" + options.operands()[most_operands] +
                     "'; write a value without blanks, as in 240KiB");
}

}  // namespace

CommandRunner::CommandRunner()
    : recorded_{formats::load_recording(lab::labs_recording)},
      twin_{formats::load_recording(lab::labs_twin)} {}

CommandResult CommandRunner::run(const std::string& command,
                                 const std::optional<lab::Mystery>& mystery) const {
  std::istringstream line{command};
  std::vector<std::string> words{std::istream_iterator<std::string>{line}, {}};
  if (words.size() == 3 && words[1] == "analyze" && words[2].starts_with("builtin:"))
    return {formats::load_recording(words[2])};
  const Probe& probe = take_probe(words);
  CommandOptions options;
  options.add(probe.options());
  options.add_flag("raw", "");
  options.add_flag("all", "");
  options.add("device", "DEVICE", "");
  read_options(options, words, probe.study.usage.empty() ? 0 : 1);
  const Request request = options.request_to(probe);
  const Plan plan = probe.plan_for(request, no_files());

  const auto on = [&](const std::unique_ptr<Device>& device, bool stood_in = false) {
    CommandResult result{start_recording(request), options.has("raw"), options.has("all"),
                         stood_in};
    run_campaign(*device, result.recording, plan);
    return result;
  };
  const std::string device = options.text("device").value_or("");
  const std::string twin_name = std::string{"twin:"} + lab::labs_twin;
  if (device == twin_name)
    return on(std::make_unique<RememberingDevice>(twin_.open(), twins_runs_));
  if (device == "model") return on(open_model({}));
  if (device.starts_with("model:")) return on(open_model(parse_model(device.substr(6))));
  if (device.starts_with("mystery:") || (device.empty() && mystery)) {
    demand(mystery.has_value(), "first open your .cache file, under Mystery");
    return on(lab::open_mystery(*mystery));
  }
  demand(device.empty() || device == lab::labs_device(),
         "this page has no GPU; leave --device out, or give " + twin_name +
             ", mystery:ID.cache or model:KEY=VALUE");
  try {
    return on(open_replay(recorded_));
  } catch (const NotRecorded&) {
    return on(twin_.open(), true);
  }
}

std::string CommandResult::text(std::size_t columns) const {
  Results results = lab::shown_results(recording, recording.options);
  if (stood_in) results.findings.warnings.emplace_back(lab::twin_stood_in);
  results.in_full = all;
  return lab::shown_text(std::move(results), raw, columns, report::usual_columns);
}

}  // namespace texprobe::page
