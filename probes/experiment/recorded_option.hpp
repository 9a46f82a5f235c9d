#pragma once

#include <string>
#include <string_view>

#include "texprobe/recording.hpp"

namespace texprobe {

/// What the command that made `recording` gave for `--option`; nothing if it gave none, or more
/// than a number, a size or a sweep of them needs.
std::string recorded_option(const Recording& recording, std::string_view option);

}  // namespace texprobe
