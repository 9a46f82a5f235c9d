#include "host/cli/program.hpp"

#include <spdlog/sinks/base_sink.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <array>
#include <memory>
#include <mutex>

#include "host/cli/command_line.hpp"
#include "host/cli/measuring.hpp"
#include "host/devices/replay/replay_device.hpp"
#include "host/formats/inputs.hpp"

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
    Command{"advise", "find the fastest way to read for a pattern, a trace or your kernel",
            run_advise},
    Command{"export", "write a recording's findings for a simulator", run_export},
    Command{"lab", "read a teaching lab, check its answers, or assign and grade a class", run_lab},
    Command{"selftest", "check that the probes work on this GPU", run_selftest}};

/// Wraps each message, except that an error stays on one line for the scripts that look for it.
class LogSink final : public spdlog::sinks::base_sink<std::mutex> {
 public:
  LogSink(std::ostream& log, std::size_t columns) : log_{&log}, columns_{columns} {}

 protected:
  void sink_it_(const spdlog::details::log_msg& message) override {
    const std::string text{message.payload.begin(), message.payload.end()};
    report::Terminal terminal{columns_};
    terminal.say(text, "texprobe: ");
    *log_ << (message.level == spdlog::level::err ? "texprobe: " + text + "\n" : terminal.text())
          << std::flush;
  }
  void flush_() override {}

 private:
  std::ostream* log_;
  std::size_t columns_;
};

void print_help(const Invocation& invocation) {
  Table table{{"command", "purpose"}};
  for (const Command& command : commands)
    table.push_back({std::string{command.name}, command.purpose});
  invocation.say(
      "texprobe shows what a GPU's texture cache really does. Without a GPU, add --device "
      "twin:builtin:h100 to probe a simulated H100. --version shows the version.");
  *invocation.out << "\n";
  invocation.list("COMMAND [OPTIONS]", table, "characterize");
}

/// The command line as a shell would take it again.
std::string line_of(const std::vector<std::string>& arguments) {
  std::string line = "texprobe";
  for (const std::string& word : arguments) line += " " + shell_word(word);
  return line;
}

void dispatch(const Invocation& invocation) {
  const formats::RunningCommand running;
  const std::vector<std::string>& arguments = invocation.arguments;
  std::ostream& out = *invocation.out;
  if (arguments.empty()) {
    print_help(invocation);
    throw InputError("a command is missing");
  }
  const std::string& name = arguments.front();
  const auto* const command = std::ranges::find(commands, name, &Command::name);
  if (command != commands.end())
    command->run(invocation.rest());
  else if (name == "--help" || name == "-h" || name == "help")
    print_help(invocation);
  else if (name == "--version")
    out << "texprobe " TEXPROBE_VERSION "\n";
  else
    throw InputError("unknown command '" + name + "'; see `texprobe --help`");
  if (!out.flush()) throw RunError("cannot write to standard output");
}

}  // namespace

int run(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& log,
        std::size_t columns) {
  const std::shared_ptr<spdlog::logger> previous = spdlog::default_logger();
  spdlog::set_default_logger(
      std::make_shared<spdlog::logger>("texprobe", std::make_shared<LogSink>(log, columns)));
  int status = 0;
  try {
    dispatch({arguments, line_of(arguments), &out, columns});
  } catch (const Stopped& stopped) {
    spdlog::error("{}", stopped.what());
    status = signal_status + stopped.signal;
  } catch (const NotRecorded& refusal) {
    const char* lead = "error: ";
    for (const std::string& line : split(refusal.what(), "\n"))
      spdlog::error("{}{}", std::exchange(lead, ""), printable(line));
    status = 2;
  } catch (const NoGpuError& error) {
    spdlog::critical("error: {}", error.what());
    status = 3;
  } catch (const std::bad_alloc&) {
    spdlog::error("error: this machine's memory ran out");
    status = 1;
  } catch (const std::exception& error) {
    spdlog::error("error: {}", printable(error.what()));
    status = dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 1;
  }
  spdlog::set_default_logger(previous);
  return status;
}

}  // namespace texprobe::cli
