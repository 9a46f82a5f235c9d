#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "host/options/command_options.hpp"
#include "host/report/terminal/terminal.hpp"

namespace texprobe::cli {

/// One command's words and where its results go.
struct Invocation {
  /// What follows the command's name.
  std::vector<std::string> arguments;
  /// The whole line, for a recording.
  std::string line;
  std::ostream* out = nullptr;
  /// The width that text must fit.
  std::size_t columns = report::usual_columns;
  /// If another command runs this one, the findings are also stored here.
  Findings* findings = nullptr;

  /// The same without its first argument.
  [[nodiscard]] Invocation rest() const {
    return {{arguments.begin() + 1, arguments.end()}, line, out, columns, findings};
  }
  void say(const std::string& paragraph) const;
  /// The help of a command that only leads to the others in `table`.
  void list(const std::string& usage, const Table& table, const std::string& example) const;
};

inline constexpr auto output_group = "the output";

/// A command's options, with its help and the options `--help` and `--quiet`.
class CommandLine : public CommandOptions {
 public:
  CommandLine(std::string usage, std::string purpose, std::string example)
      : usage_{std::move(usage)}, purpose_{std::move(purpose)}, example_{std::move(example)} {}

  /// Reads the arguments, of which `operand_count` and up to `optional_count` more are not options.
  /// Returns false if it printed the help instead. Throws InputError for anything else that does
  /// not fit.
  bool parse(const Invocation& invocation, std::size_t operand_count = 0,
             std::size_t optional_count = 0);

 private:
  void print_help(const Invocation& invocation) const;

  std::string usage_;
  std::string purpose_;
  std::string example_;
};

struct Command {
  std::string_view name;
  const char* purpose;
  void (*run)(const Invocation&);
};

void run_devices(const Invocation& invocation);
void run_probe(const Invocation& invocation);
void run_characterize(const Invocation& invocation);
void run_analyze(const Invocation& invocation);
void run_report(const Invocation& invocation);
void run_compare(const Invocation& invocation);
void run_advise(const Invocation& invocation);
void run_export(const Invocation& invocation);

/// The findings of a handout's `texprobe COMMAND`, on `device` unless the command names its own.
Findings findings_of_command(const std::string& command, const std::string& device);

void run_lab(const Invocation& invocation);
void run_lab_assign(const Invocation& invocation);
void run_lab_grade(const Invocation& invocation);
void run_selftest(const Invocation& invocation);

}  // namespace texprobe::cli
