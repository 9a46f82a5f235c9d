#pragma once

#include <string>

#include "texprobe/recording.hpp"

namespace texprobe::replay {

/// Says that `recording` lacks `wanted`, and what it has instead.
std::string refusal(const Experiment& wanted, const Recording& recording);

}  // namespace texprobe::replay
