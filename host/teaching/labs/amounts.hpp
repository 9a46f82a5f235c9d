#pragma once

#include <optional>
#include <string_view>

namespace texprobe::lab {

/// The one amount that `answer` states, in `unit`, such as "bytes" or "cycles". It takes numbers as
/// people write them, and as texprobe prints them: "48KiB", "49,152", "approx. 47,5 kilobytes",
/// "61 ± 2 clock cycles", "64 (256 B)". The passes "never" are infinitely many. It gives nothing
/// for two amounts that differ, another unit, or a word that might change the meaning.
std::optional<double> amount_in(std::string_view answer, std::string_view unit);

}  // namespace texprobe::lab
