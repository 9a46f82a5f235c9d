#pragma once

#include <cstdint>

#include "texprobe/recording.hpp"

namespace texprobe::analysis {

enum class Disturbance : std::uint8_t {
  none,
  /// The GPU turned to other work, which wipes the caches.
  interrupted,
  /// The warps asked for were not on one SM together.
  apart
};

Disturbance disturbance_of(const Run& run);

inline bool is_quiet(const Run& run) { return disturbance_of(run) == Disturbance::none; }

}  // namespace texprobe::analysis
