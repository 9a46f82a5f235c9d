#include "commands.hpp"
#include "measuring.hpp"
#include "options.hpp"
#include "outputs.hpp"
#include "studies.hpp"
#include "text.hpp"

namespace texprobe::cli {
namespace {

void list_probes(std::ostream& out) {
  report::Table table{{"probe", "question"}};
  for (const studies::Study& study : studies::all_studies())
    table.push_back({std::string{study.name}, std::string{study.question}});
  out << "Usage: texprobe probe NAME [OPTIONS]\n\n"
      << report::render(table) << "\n`texprobe probe NAME --help` shows a probe's options.\n\n"
      << "Example:\n  texprobe probe size --path tex1d\n";
}

const studies::Study& study_called(const std::string& name) {
  if (const studies::Study* const study = studies::find_study(name)) return *study;
  std::string choices;
  for (const studies::Study& study : studies::all_studies())
    choices += (choices.empty() ? "" : ", ") + std::string{study.name};
  throw InputError(
      (name.starts_with('-') ? "a probe's name must come before '" : "unknown probe '") + name +
      "'; choose from " + choices);
}

}  // namespace

void run_probe(const Invocation& invocation) {
  const std::vector<std::string>& words = invocation.arguments;
  if (words.empty() || words.front() == "--help" || words.front() == "-h") {
    list_probes(*invocation.out);
    return;
  }
  const studies::Study& study = study_called(words.front());
  const std::string command = "probe " + words.front();
  CommandLine line{
      command + " [OPTIONS]",
      std::string{study.question} +
          "\nA SWEEP is a value, a list (1,8,32) or a range (16KiB:512KiB:4KiB, 1:1024:x2).",
      command + " " + std::string{study.example}};
  add_axis(line, "path");
  add_axis(line, "texel-bytes");
  for (const std::string_view option : study.options) add_axis(line, option);
  if (study.shown == Sweep::spread) add_tolerance(line);
  if (study.shown == Sweep::latency)
    line.add_flag("broken-timer", "time as a careless program would, for the first lab");
  add_device(line);
  add_provenance(line);
  Outputs::add_recording_options(line);
  Outputs::add_options(line);
  if (!line.parse(invocation, 1)) return;

  const studies::Axes axes = read_axes(line);
  Recording recording = start_recording(line, invocation, study.name);
  const Outputs outputs{line};
  measure(open_device(line), study.run, axes, std::move(recording), outputs, invocation);
}

}  // namespace texprobe::cli
