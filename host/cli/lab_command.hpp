#pragma once

#include <string>

#include "host/cli/command_line.hpp"
#include "host/teaching/labs/answer_key.hpp"

namespace texprobe::cli {

/// The device that `line` or TEXPROBE_DEVICE asks for, or else the one called `usual`.
lab::LabDevice lab_device(const CommandLine& line, const std::string& usual);

}  // namespace texprobe::cli
