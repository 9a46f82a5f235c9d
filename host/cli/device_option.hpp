#pragma once

#include <memory>
#include <string>

#include "command_line.hpp"
#include "texprobe/device.hpp"
#include "texprobe/recording.hpp"

/// From `--device` to a Device.
namespace texprobe::cli {

struct NamedDevice {
  /// As `--device` takes it.
  std::string name;
  std::unique_ptr<Device> device;
};

void add_device(CommandLine& line);

/// The device that `--device` names, or else `earlier_name` unless that is `record:`, or else
/// TEXPROBE_DEVICE, or else the first GPU. It is never anything but a GPU unless that is asked for
/// by name.
NamedDevice open_device(const CommandLine& line, const std::string& earlier_name = "");

/// If `device` is `record:FILE`, adds `recording` to that file.
void keep_for_replay(const NamedDevice& device, const Recording& recording);

}  // namespace texprobe::cli
