#pragma once

#include "files.hpp"

/// Each holds one kind of input to its limits, and serves for one file.
namespace texprobe::formats {

/// For a recording or a curve.
Screen recording_screen();

Screen trace_screen();

}  // namespace texprobe::formats
