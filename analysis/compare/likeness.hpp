#pragma once

#include <cstdint>
#include <vector>

#include "texprobe/comparison.hpp"

namespace texprobe {

/// `coarse` is for values whose intervals meet, but are too wide to show a likeness.
enum class Likeness : std::uint8_t { differing, agreeing, coarse, undecided };

/// Whether it is a bound, or has an interval that would fit two unlike GPUs.
bool is_coarse(const Comparison::Cell& cell);

/// The first cell that has a value, which the others are held against; null if there is none.
const Comparison::Cell* reference_of(const Comparison::Row& row);

/// How the cell of `recording` stands to the reference.
Likeness likeness_of(const Comparison& comparison, const Comparison::Row& row,
                     std::size_t recording);

Likeness likeness_of(const Comparison& comparison, const Comparison::Row& row);

/// The rows of that kind. Those that differ come in the order of their differences, largest first.
std::vector<const Comparison::Row*> rows_of(const Comparison& comparison, Likeness likeness);

/// The differing cell whose value is furthest from the reference's. `row` must have one.
const Comparison::Cell& furthest_of(const Comparison::Row& row);

}  // namespace texprobe
