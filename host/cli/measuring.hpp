#pragma once

#include <functional>
#include <memory>

#include "campaign.hpp"
#include "command_line.hpp"
#include "texprobe/device.hpp"

/// From `--device` to a recording.
namespace texprobe::cli {

void add_device(CommandLine& line);

/// The device that `--device` names, or else TEXPROBE_DEVICE, or else the first GPU. It is never
/// anything but a GPU unless that is asked for by name.
std::unique_ptr<Device> open_device(const CommandLine& line);

/// Runs `plan` on `device`, which `open_device` gave, and adds its runs and source to `recording`.
void measure(const CommandLine& line, Device& device, Recording& recording,
             const std::function<void(studies::Campaign&)>& plan);

}  // namespace texprobe::cli
