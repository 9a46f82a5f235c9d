#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "text_table.hpp"

/// Headers that do not split as their rows do.
namespace texprobe::formats {

/// `words`, a header that blanks part, with each unit beside its name, as in `Size (KB)`, so far as
/// that brings it down to `width` cells.
Row with_units_joined(Row words, std::size_t width);

/// The last of `comments` that some separator splits into `width` cells for which `is_header`
/// holds.
std::optional<Row> header_among(const std::vector<Row>& comments, std::size_t width,
                                bool (*is_header)(const Row&));

}  // namespace texprobe::formats
