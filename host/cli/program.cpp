#include "program.hpp"

#include <spdlog/sinks/ostream_sink.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <array>
#include <memory>

#include "commands.hpp"
#include "stop_signals.hpp"
#include "text.hpp"

namespace texprobe::cli {
namespace {

constexpr std::array commands{
    Command{"devices", "list the GPUs", run_devices},
    Command{"probe", "answer one question; without a name, list the probes", run_probe},
    Command{"characterize", "run every probe, and save the recording, the findings and a report",
            run_characterize},
    Command{"analyze", "read a recording, or another tool's latency curve", run_analyze},
    Command{"report", "write a recording's report, as HTML or Markdown", run_report},
    Command{"compare", "set recordings side by side", run_compare},
    Command{"advise", "rank the paths for an access pattern, or for your own trace", run_advise},
    Command{"lab", "read a teaching lab, check its answers, or assign and grade a class", run_lab},
    Command{"selftest", "check that the probes work on this GPU", run_selftest}};

void print_help(std::ostream& out) {
  report::Table table{{"command", "purpose"}};
  for (const Command& command : commands)
    table.push_back({std::string{command.name}, command.purpose});
  out << "texprobe shows what a GPU's texture cache really does.\n\nUsage: texprobe COMMAND "
         "[OPTIONS]\n\n"
      << report::render(table)
      << "\n`texprobe COMMAND --help` shows a command's options, and --version the version.\n\n"
      << "Examples:\n  texprobe characterize\n  texprobe probe size --device model    (simulated; "
         "needs no GPU)\n";
}

/// The command line as a shell would take it again.
std::string line_of(const std::vector<std::string>& arguments) {
  std::string line = "texprobe";
  for (const std::string& word : arguments) line += " " + report::shell_word(word);
  return line;
}

void dispatch(const std::vector<std::string>& arguments, std::ostream& out) {
  if (arguments.empty()) throw InputError("a command is missing; see `texprobe --help`");
  const std::string& name = arguments.front();
  const auto* const command = std::ranges::find(commands, name, &Command::name);
  if (command != commands.end()) {
    command->run({{arguments.begin() + 1, arguments.end()}, line_of(arguments), &out});
  } else if (name == "--help" || name == "-h" || name == "help") {
    print_help(out);
  } else if (name == "--version") {
    out << "texprobe " TEXPROBE_VERSION "\n";
  } else {
    throw InputError("unknown command '" + name + "'; see `texprobe --help`");
  }
  if (!out.flush()) throw RunError("cannot write to standard output");
}

int exit_status_for(const std::exception& error) {
  if (dynamic_cast<const NoGpuError*>(&error) != nullptr) return 3;
  return dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 1;
}

}  // namespace

int run(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& log) {
  const std::shared_ptr<spdlog::logger> previous = spdlog::default_logger();
  spdlog::set_default_logger(std::make_shared<spdlog::logger>(
      "texprobe", std::make_shared<spdlog::sinks::ostream_sink_mt>(log, true)));
  spdlog::default_logger()->set_pattern("%n: %v");
  int status = 0;
  try {
    dispatch(arguments, out);
  } catch (const Stopped& stopped) {
    spdlog::error("{}", stopped.what());
    status = signal_status + stopped.signal;
  } catch (const std::bad_alloc&) {
    spdlog::error("error: this machine's memory ran out");
    status = 1;
  } catch (const std::exception& error) {
    spdlog::error("error: {}", report::printable(error.what()));
    status = exit_status_for(error);
  }
  spdlog::set_default_logger(previous);
  return status;
}

}  // namespace texprobe::cli
