#pragma once

#include <cstdint>

#include "texprobe/comparison.hpp"

namespace texprobe {

/// `coarse` is for a row with a curve, whose intervals meet but are too wide to show a likeness.
enum class Likeness : std::uint8_t { differing, agreeing, coarse, undecided };

bool is_coarse(const Comparison::Cell& cell);

Likeness likeness_of(const Comparison& comparison, const Comparison::Row& row);

}  // namespace texprobe
