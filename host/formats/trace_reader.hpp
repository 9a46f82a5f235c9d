#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "probes/core/study/inputs.hpp"

namespace texprobe::formats {

/// Reads a table of x[,y[,z]], or a NumPy array of N or N by 1 to 3 numbers. Throws InputError,
/// naming the row and the axis, for a coordinate that is not within `bounds`.
Trace trace_from(std::string_view bytes, const TraceBounds& bounds);

/// The same from the file `name`, which the errors name.
Trace load_trace(const std::string& name, const TraceBounds& bounds);

/// Reads the files that a probe's options name.
Inputs users_files();

}  // namespace texprobe::formats
