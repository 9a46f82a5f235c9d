#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

namespace texprobe::formats {

/// Whether `text` starts as JSON. A list does too, but not a table's header with a unit in
/// brackets.
bool is_json(std::string_view text);

/// Throws InputError, with the line, unless `text` is JSON.
nlohmann::json parse_json(std::string_view text);

}  // namespace texprobe::formats
