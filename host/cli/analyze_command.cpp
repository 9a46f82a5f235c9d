#include "host/cli/command_line.hpp"
#include "host/cli/options.hpp"
#include "host/cli/outputs.hpp"
#include "host/formats/accel_sim.hpp"
#include "texprobe/detail/parallel.hpp"
#include "texprobe/formats.hpp"

// The commands that read a recording, and measure nothing.
namespace texprobe::cli {
namespace {

Results results_for(const CommandLine& line, const Recording& recording) {
  (recording.curve.empty() ? refuse_curve_options : refuse_analysis_options)(line);
  Results results =
      lab::shown_results(recording, read_analysis_options(line, recording.options), in_parallel);
  results.file = line.operands().front();
  for (const Option& option : curve_options)
    if (const auto text = line.text(option.name))
      results.file_options += " --" + option.name + " " + shell_word(*text);
  return results;
}

}  // namespace

void run_analyze(const Invocation& invocation) {
  CommandLine line{
      "analyze FILE [OPTIONS]",
      "Turns a recording into findings. FILE may also be MT4G's raw size sweep, a gpu-benches "
      "or lmbench table, a plain curve (footprint_bytes,cycles), or the bundled builtin:h100 or "
      "builtin:h200.",
      "analyze builtin:h100 --json findings.json"};
  line.add(analysis_options());
  line.add(curve_options);
  Outputs::add_options(line);
  if (!line.parse(invocation, 1)) return;

  const std::string& file = line.operands().front();
  const Outputs outputs{line};
  const Recording recording = load_input(line, file);
  outputs.deliver(results_for(line, recording), invocation);
}

void run_export(const Invocation& invocation) {
  CommandLine line{"export accel-sim FILE [OPTIONS]",
                   "Prints what a recording found of L1 and L2, as the lines that Accel-Sim's "
                   "util/tuner/tuner.py reads. Choose from accel-sim.",
                   "export accel-sim builtin:h100"};
  if (!line.parse(invocation, 2)) return;
  demand(line.operands().front() == "accel-sim",
         "unknown target '" + line.operands().front() + "'; choose accel-sim");
  const Recording recording = formats::load_recording(line.operands().back());
  *invocation.out << formats::findings_to_accel_sim(analyze(recording), recording);
}

void run_report(const Invocation& invocation) {
  CommandLine line{"report FILE [OPTIONS]",
                   "Writes a report of anything that `analyze` reads: one HTML file that works "
                   "offline, or Markdown.",
                   "report builtin:h100 -o report.html"};
  Outputs::add_report_option(line, " (default report.html)");
  line.add(analysis_options());
  line.add(curve_options);
  Outputs::add_force_option(line);
  if (!line.parse(invocation, 1)) return;

  const std::string& file = line.operands().front();
  Outputs outputs{line};
  if (!line.has("output")) outputs.add(Outputs::Content::page, "report.html");
  const Recording recording = load_input(line, file);
  outputs.write(results_for(line, recording), *invocation.out);
}

}  // namespace texprobe::cli
