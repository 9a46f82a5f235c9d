#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "curve_columns.hpp"

/// What the words of a plain curve's header mean.
namespace texprobe::formats {

inline constexpr auto plain_curve = "plain curve";

/// Whether a word of `cell` is among `wanted`, which are in lower case.
bool mentions(const std::string& cell, std::initializer_list<std::string_view> wanted);

/// Whether `cell` could stand in a row of units below the header.
bool is_unit(const std::string& cell);

/// Whether it speaks of a size and of a latency.
bool names_both_columns(const Row& header);

/// A comment may also be prose about sizes and latencies, so it must hold nothing but their names.
bool is_commented_header(const Row& comment);

/// Throws InputError unless one column is a size in bytes and one a latency in cycles.
CurveColumns columns_from(const Row& header);

}  // namespace texprobe::formats
