#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "probes/core/study/axes.hpp"

/// How users write the values of an axis.
namespace texprobe {

/// The items of a list, none of which may be empty.
std::vector<std::string> split_list(std::string_view text);

/// Reads a single value.
using ParseValue = std::function<std::uint64_t(std::string_view)>;

/// The one syntax of every axis: a value, a list `1,8,32`, or a range `16KiB:512KiB:4KiB` or
/// `1:1024:x2`. A list may hold ranges. Returns the values in order, each once.
std::vector<std::uint64_t> parse_sweep(std::string_view text, const ParseValue& parse);

/// Reads a whole number from 1 to `most`, or throws InputError.
std::uint32_t parse_positive(std::string_view text, std::uint32_t most = UINT32_MAX - 1);

/// What `request` gives for each of `settings`.
Axes axes_from(const std::vector<Setting>& settings, const OptionValues& request);

/// "W", "WxH" or "WxHxD".
Coord parse_size(const std::string& text);

/// "0.01", or "1%".
double parse_share(const std::string& text);

}  // namespace texprobe
