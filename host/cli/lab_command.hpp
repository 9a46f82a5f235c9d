#pragma once

#include <string>

#include "answer_key.hpp"
#include "command_line.hpp"

namespace texprobe::cli {

/// The device that `line` or TEXPROBE_DEVICE asks for, or else the one called `usual`.
lab::LabDevice lab_device(const CommandLine& line, const std::string& usual);

}  // namespace texprobe::cli
