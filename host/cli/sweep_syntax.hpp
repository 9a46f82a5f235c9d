#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

/// The one syntax of every axis: a value, a list `1,8,32`, or a range `16KiB:512KiB:4KiB` or
/// `1:1024:x2`. A list may hold ranges. Faults are InputErrors.
namespace texprobe::cli {

/// The items of a list, none of which may be empty.
std::vector<std::string> split_list(std::string_view text);

/// Reads a single value.
using ParseValue = std::function<std::uint64_t(std::string_view)>;

/// The values of a list or range, in order and each once.
std::vector<std::uint64_t> parse_sweep(std::string_view text, const ParseValue& parse);

}  // namespace texprobe::cli
