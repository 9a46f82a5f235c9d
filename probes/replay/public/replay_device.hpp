#pragma once

#include <memory>

#include "texprobe/device.hpp"
#include "texprobe/recording.hpp"

namespace texprobe {

/// A device that gives each experiment the measurement that `recording` has for it. Its `run`
/// throws InputError for any other, naming what was recorded. So does this for an imported curve.
std::unique_ptr<Device> open_replay(Recording recording);

/// The same, but `live` measures whatever the recording lacks, once. A study then takes the very
/// course that it will take when its runs are replayed beside those of `recording`.
std::unique_ptr<Device> open_replay(Recording recording, std::unique_ptr<Device> live);

/// Adds the runs of `more` that `so_far` lacks, and its command.
void extend(Recording& so_far, const Recording& more);

}  // namespace texprobe
