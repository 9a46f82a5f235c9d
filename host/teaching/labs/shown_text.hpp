#pragma once

#include <string>

#include "host/teaching/labs/withheld.hpp"

namespace texprobe::lab {

/// What the terminal shows of `results`: their measurements if `raw`, or if the cache is sealed,
/// and else their answer. The widths are those of a `report::Terminal`.
std::string shown_text(Results results, bool raw, std::size_t columns,
                       std::size_t table_columns = 0);

}  // namespace texprobe::lab
