#pragma once

#include <string_view>

namespace texprobe {

/// Ends the heading of the times in each table of a sealed cache. No text that has it is read as a
/// curve, so that saving the table does not lead to the estimates.
inline constexpr std::string_view seal_mark = " (sealed)";

}  // namespace texprobe
