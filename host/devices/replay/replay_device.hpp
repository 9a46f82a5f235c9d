#pragma once

#include <memory>

#include "probes/core/experiment/device.hpp"
#include "probes/core/experiment/run.hpp"

namespace texprobe {

/// What a replay lacks is the user's trace or source, so its runs answer another question.
struct InputNotRecorded : NotRecorded {
  using NotRecorded::NotRecorded;
};

/// A device that gives each experiment the measurement that `recording` has for it. Its `run`
/// throws NotRecorded for any other, naming what was recorded. An imported curve is an InputError.
std::unique_ptr<Device> open_replay(Recording recording);

/// The same, but `live` measures whatever the recording lacks, once. A study then takes the very
/// course that it will take when its runs are replayed beside those of `recording`.
std::unique_ptr<Device> open_replay(Recording recording, std::unique_ptr<Device> live);

/// Adds the runs of `more` that `so_far` lacks, and its command.
void extend(Recording& so_far, const Recording& more);

}  // namespace texprobe
