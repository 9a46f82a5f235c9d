#include "desk.hpp"

#include <sstream>

#include "advise/advise.hpp"
#include "advise/usual_patterns.hpp"
#include "handouts.hpp"
#include "replay_device.hpp"
#include "sweep_syntax.hpp"
#include "terminal/results_text.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::classroom {
namespace {

struct Command {
  std::vector<std::string> operands;
  /// A flag's text is empty.
  std::map<std::string, std::string> options;

  explicit Command(const std::string& line) {
    std::istringstream words{line};
    for (std::string word; words >> word;) {
      if (!word.starts_with("--")) {
        if (word != "texprobe") operands.push_back(word);
        continue;
      }
      const std::size_t equals = word.find('=');
      const std::string name = word.substr(2, equals - 2);
      demand(!options.contains(name), "--" + name + " is given twice");
      std::string& text = options[name];
      if (equals != std::string::npos)
        text = word.substr(equals + 1);
      else if (name != "raw" && name != "all" && name != "broken-timer" && name != "help")
        demand(static_cast<bool>(words >> text), word + " needs a value");
    }
  }
};

/// The built-in patterns that need no list of coordinates.
std::optional<Kernel> pattern_called(const std::string& name) {
  for (const Kernel k : {Kernel::stencil2d, Kernel::stencil3d, Kernel::rotate, Kernel::raymarch})
    if (name_of(k) == name) return k;
  return std::nullopt;
}

using Plan = std::function<void(studies::Campaign&)>;

Plan plan_for(const Command& command) {
  const std::vector<std::string>& words = command.operands;
  if (words.size() > 2)
    throw InputError("unexpected word '" + words[2] +
                     "'; write a value without blanks, as in 240KiB");
  const std::string verb = words.size() == 2 ? words[0] : "";
  const studies::Study* const study = verb == "probe" ? studies::find_study(words[1]) : nullptr;
  const std::optional<Kernel> pattern = verb == "advise" ? pattern_called(words[1]) : std::nullopt;
  demand(study != nullptr || pattern,
         "this page runs `texprobe probe NAME` and the patterns of lab 6. The probes are " +
             joined(studies::all_studies(), &studies::Study::name));
  const std::vector<Setting> settings =
      pattern ? std::vector<Setting>{setting::path} : study->settings;
  std::vector<std::string> known{"raw", "all", "device"};
  for (const Setting& s : settings) known.emplace_back(s.option);
  if (words[1] == Parts<Probe::latency>::name) known.emplace_back("broken-timer");
  if (pattern) known.emplace_back("max-error");
  for (const auto& [name, text] : command.options)
    demand(std::ranges::count(known, name) > 0,
           (name == "help" ? "" : "here this command has no --" + name + "; ") +
               "its options are --" + joined(known, {}, ", --"));
  studies::Axes axes = studies::axes_from(settings, command.options);
  axes.broken_timer = command.options.contains("broken-timer");
  if (!pattern) return [=](studies::Campaign& campaign) { studies::probe(*study, campaign, axes); };
  return [=](studies::Campaign& campaign) {
    studies::advise(campaign, {studies::usual_pattern(*pattern)}, axes);
  };
}

Recording record(const Plan& plan, const std::string& study, Device& device) {
  Recording recording;
  recording.source = device.source();
  recording.study = study;
  {
    studies::Campaign campaign{device, recording};
    plan(campaign);
  }
  return recording;
}

}  // namespace

Desk::Desk()
    : recorded_{formats::load_recording(lab::labs_recording)},
      twin_{formats::load_recording(lab::labs_twin)} {}

Ran Desk::run(const std::string& command, const std::optional<lab::Mystery>& mystery) const {
  const Command words{command};
  const Plan plan = plan_for(words);
  const auto on = [&](const std::unique_ptr<Device>& device, bool stood_in = false) {
    const std::string& study = words.operands[words.operands[0] == "probe" ? 1 : 0];
    Ran ran{record(plan, study, *device), words.options.contains("raw"),
            words.options.contains("all"), stood_in};
    if (words.options.contains("max-error"))
      ran.recording.options.max_error = studies::parse_share(words.options.at("max-error"));
    return ran;
  };
  const std::string device = words.options.contains("device") ? words.options.at("device") : "";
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

std::string text_of(const Ran& ran, std::size_t columns) {
  Results results = results_of(ran.recording);
  if (ran.stood_in) results.findings.warnings.emplace_back(lab::twin_stood_in);
  report::Terminal terminal{columns};
  if (ran.raw)
    report::show_raw(terminal, results);
  else
    report::show_results(terminal, results, ran.all);
  return terminal.text();
}

}  // namespace texprobe::classroom
