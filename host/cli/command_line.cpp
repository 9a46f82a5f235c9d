#include "host/cli/command_line.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "texprobe/detail/lists.hpp"

namespace texprobe::cli {
namespace {

void print_example(const Invocation& invocation, const std::string& example) {
  report::Terminal terminal{invocation.columns};
  terminal.command("texprobe " + example);
  *invocation.out << "\nExample:\n" << terminal.text();
}

/// "-o, --output FILE"
std::string synopsis_of(const Option& option) {
  const std::vector<std::string> names = split(option.name, ",");
  return (names.size() > 1 ? "-" + names[1] + ", --" : "--") +
         joined(std::array{names[0], option.value_name}, {}, " ");
}

}  // namespace

void Invocation::say(const std::string& paragraph) const {
  report::Terminal terminal{columns};
  terminal.say(paragraph);
  *out << terminal.text();
}

void Invocation::list(const std::string& usage, const Table& table,
                      const std::string& example) const {
  report::Terminal terminal{columns};
  terminal.say("Usage: texprobe " + usage);
  terminal.heading("");
  terminal.table(table);
  terminal.heading("Add --help to any of them to see its options.");
  *out << terminal.text();
  print_example(*this, example);
}

void CommandLine::print_help(const Invocation& invocation) const {
  report::Terminal terminal{invocation.columns};
  terminal.say("Usage: texprobe " + usage_);
  terminal.heading(purpose_);
  std::size_t width = 0;
  std::vector<std::string> groups;
  for (const Option& option : declared()) {
    width = std::max(width, synopsis_of(option).size());
    find_or_add(groups, option.group);
  }
  for (const std::string& group : groups) {
    terminal.heading(group.empty() ? "Options:" : "Options for " + group + ":");
    for (const Option& option : declared())
      if (option.group == group)
        terminal.say(option.help, fmt::format("  {:<{}}  ", synopsis_of(option), width));
  }
  if (std::ranges::count(declared(), "SWEEP", &Option::value_name) > 0)
    terminal.say("A SWEEP is a value, a list (1,8,32) or a range (16KiB:512KiB:4KiB, 1:1024:x2).");
  *invocation.out << terminal.text();
  print_example(invocation, example_);
}

bool CommandLine::parse(const Invocation& invocation, std::size_t operand_count,
                        std::size_t optional_count) {
  add(grouped(output_group,
              {{"quiet,q", "", "log only errors"}, {"help,h", "", "show this help"}}));
  const std::string see_help =
      "; see `texprobe " + usage_.substr(0, usage_.find_first_of("[ABCDEFGHIJKLMNOPQRSTUVWXYZ")) +
      "--help`";
  try {
    read(invocation.arguments);
  } catch (const InputError& error) {
    throw InputError(error.what() + see_help);
  }
  if (has("help")) {
    print_help(invocation);
    return false;
  }
  if (const std::size_t most = operand_count + optional_count; operands().size() > most)
    throw InputError("unexpected argument '" + operands()[most] + "'" + see_help);
  if (operands().size() < operand_count)
    throw InputError("an argument is missing; usage: texprobe " + usage_);
  if (has("quiet")) spdlog::set_level(spdlog::level::err);
  return true;
}

}  // namespace texprobe::cli
