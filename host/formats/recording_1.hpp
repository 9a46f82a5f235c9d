#pragma once

#include <string_view>

#include "probes/core/experiment/run.hpp"

/// What a recording of the first format leaves unsaid, and how it is filled in.
namespace texprobe::formats::recording_1 {

inline constexpr std::string_view schema = "texprobe.recording/1";

/// Gives a pattern the grid and the block that it ran with. Throws InputError if it is impossible.
void add_launch(Experiment& experiment);

/// Adds the options, which only its command line has, the baseline of each source, and the size of
/// each copy into an array. Marks the traces that were cut short.
void complete(Recording& recording);

}  // namespace texprobe::formats::recording_1
