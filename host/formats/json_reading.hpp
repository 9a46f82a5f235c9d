#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

namespace texprobe::formats {

/// Whether `text` starts as JSON. A list does too, but not a table's header with a unit in
/// brackets.
bool is_json(std::string_view text);

/// Throws InputError, with the line, if `text` nests too deep or holds too much. It builds nothing,
/// and leaves faults of syntax to `parse_json`.
void check_json_limits(std::string_view text);

/// Throws InputError, with the line, unless `text` is JSON within those limits.
nlohmann::json parse_json(std::string_view text);

/// Empties `json` faster than its destructor, which moves every value to a list to avoid recursion.
void discard(nlohmann::json& json);

}  // namespace texprobe::formats
