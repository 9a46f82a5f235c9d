#include "command_line.hpp"

#include <spdlog/spdlog.h>

#include <utility>

namespace texprobe::cli {
namespace {

constexpr unsigned help_columns = 100;

}  // namespace

CommandLine::CommandLine(std::string usage, std::string purpose, std::string example)
    : usage_{std::move(usage)},
      purpose_{std::move(purpose)},
      example_{std::move(example)},
      options_{"Options", help_columns} {}

void CommandLine::add(const std::string& name, const std::string& value_name,
                      const std::string& help) {
  options_.add_options()(name.c_str(), po::value<std::string>()->value_name(value_name),
                         help.c_str());
}

void CommandLine::add_flag(const std::string& name, const std::string& help) {
  options_.add_options()(name.c_str(), help.c_str());
}

bool CommandLine::parse(const Invocation& invocation, std::size_t operand_count,
                        std::size_t optional_count) {
  add_flag("quiet,q", "log only errors");
  add_flag("help,h", "show this help");
  const std::string see_help =
      "; see `texprobe " + usage_.substr(0, usage_.find_first_of("[ABCDEFGHIJKLMNOPQRSTUVWXYZ")) +
      "--help`";
  try {
    // An abbreviation that works today would break when an option is added.
    const int style = po::command_line_style::unix_style ^ po::command_line_style::allow_guessing;
    const po::parsed_options parsed =
        po::command_line_parser(invocation.arguments).options(options_).style(style).run();
    po::store(parsed, values_);
    operands_ = po::collect_unrecognized(parsed.options, po::include_positional);
  } catch (const po::error& error) {
    throw InputError(error.what() + see_help);
  }
  if (has("help")) {
    *invocation.out << "Usage: texprobe " << usage_ << "\n\n"
                    << purpose_ << "\n\n"
                    << options_ << "\nExample:\n  texprobe " << example_ << "\n";
    return false;
  }
  if (const std::size_t most = operand_count + optional_count; operands_.size() > most)
    throw InputError("unexpected argument '" + operands_[most] + "'" + see_help);
  if (operands_.size() < operand_count)
    throw InputError("an argument is missing; usage: texprobe " + usage_);
  if (has("quiet")) spdlog::set_level(spdlog::level::err);
  return true;
}

std::optional<std::string> CommandLine::text(const std::string& name) const {
  if (!has(name)) return std::nullopt;
  return values_[name].as<std::string>();
}

}  // namespace texprobe::cli
