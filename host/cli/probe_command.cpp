#include "host/cli/measuring.hpp"
#include "host/cli/new_process.hpp"
#include "host/cli/options.hpp"
#include "host/formats/limits.hpp"
#include "host/formats/trace_reader.hpp"

namespace texprobe::cli {

namespace {

void list_probes(const Invocation& invocation) {
  Table table{{"probe", "question"}};
  for (const Probe& probe : all_probes())
    if (probe.is_listed()) table.push_back({std::string{probe.name}, probe.study.question});
  invocation.list("probe NAME [OPTIONS]", table, "probe size --path tex1d");
}

/// `invocation` has the words after the name of `probe`.
void run_command(const Probe& probe, const Invocation& invocation) {
  const Study& study = probe.study;
  const auto words = [](std::string_view first, std::string_view second) {
    return joined(std::array{first, second}, {}, " ");
  };
  const std::string command = words(study.usage.empty() ? "probe" : "", probe.name);
  CommandLine line{words(command, study.usage) + " [OPTIONS]",
                   words(study.question, study.operand.help), words(command, study.example)};
  line.add(probe.options());
  add_device(line);
  if (!study.emits.empty())
    line.add(grouped(output_group, {{"emit", "FILE", std::string{study.emits}}}));
  Outputs::add_recording_options(line);
  Outputs::add_options(line);
  add_note(line);
  if (!line.parse(invocation, 0, study.usage.empty() ? 0 : 1)) return;

  const Request request = line.request_to(probe);
  Recording recording = start_recording(line, invocation, request);
  recording.runs = runs_of_earlier_process();
  const Outputs outputs{line};
  Inputs inputs = formats::users_files();
  inputs.log = log_message;
  inputs.emit = outputs.code_taker();
  if (outputs.keeps_recording()) inputs.most_recording_bytes = formats::most_input_bytes;
  const Plan plan = probe.plan_for(request, inputs);
  measure(open_device(line, request), plan, axes_from({setting::path}, request).of(setting::path),
          std::move(recording), outputs, invocation);
}

}  // namespace

void run_probe(const Invocation& invocation) {
  const std::vector<std::string>& words = invocation.arguments;
  if (words.empty() || words.front() == "--help" || words.front() == "-h")
    list_probes(invocation);
  else
    run_command(probe_called(words.front()), invocation.rest());
}

void run_advise(const Invocation& invocation) { run_command(*find_probe("advise"), invocation); }

}  // namespace texprobe::cli
