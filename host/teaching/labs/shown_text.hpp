#pragma once

#include <string>

#include "host/teaching/labs/withheld.hpp"

namespace texprobe::lab {

/// What the terminal shows of `results`: their measurements if `raw`, or if the cache is sealed,
/// and else their answer.
std::string shown_text(Results results, bool raw, std::size_t columns);

}  // namespace texprobe::lab
