#pragma once

#include <map>
#include <memory>
#include <string>

#include "texprobe/analysis.hpp"

/// Measuring from a program. `analyze` turns the recording into estimates.
namespace texprobe {

/// A GPU, or something that stands in for one. One thread at a time may use it.
class Device;

/// `name` is as `--device` takes it: a GPU's number, "model", "model:KEY=VALUE,...", "twin:FILE" or
/// "replay:FILE". A GPU becomes the calling thread's current CUDA device. Throws NoGpuError if none
/// can be used, and InputError for any other name.
std::shared_ptr<Device> open_device(const std::string& name = "0");

/// Does what `texprobe probe NAME` does, and prints nothing. `options` are those of its help that
/// decide what is measured, without their dashes, as in {{"path", "array2d"}}. Throws InputError
/// for a wrong name or value, and RunError if the device fails.
Recording run_probe(Device& device, const std::string& name,
                    const std::map<std::string, std::string>& options = {});

}  // namespace texprobe
