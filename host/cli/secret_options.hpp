#pragma once

#include <string>

#include "command_line.hpp"

/// --secret and --secret-file.
namespace texprobe::cli {

void add_secret_options(CommandLine& line);

std::string secret_of(const CommandLine& line);

/// The secret with which to add to `folder`. If it is to come from a file that is not there, it is
/// made. Either way, only its owner can then read that file.
std::string secret_for_assigning(const CommandLine& line, const std::string& folder);

}  // namespace texprobe::cli
