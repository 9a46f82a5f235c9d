#pragma once

#include <array>
#include <charconv>
#include <string>
#include <string_view>

#include "texprobe/detail/units.hpp"
#include "texprobe/findings.hpp"

namespace texprobe {

/// The shortest decimal text that gives `number` again.
inline std::string number_text(double number) {
  std::array<char, 32> text{};
  const bool whole = number == std::floor(number) && std::abs(number) < 0x1p53;
  if (whole) return std::to_string(static_cast<std::int64_t>(number));
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

/// "12.5", "8x4x1", a name, or nothing.
inline std::string value_text(const Value& value) {
  if (const auto* shape = std::get_if<Coord>(&value)) return format_shape(*shape);
  if (const auto* name = std::get_if<std::string>(&value)) return *name;
  return value == Value{} ? "" : number_text(std::get<double>(value));
}

/// The number in `value`, or 0 if it holds none.
inline double number_in(const Value& value) {
  const double* const number = std::get_if<double>(&value);
  return number == nullptr ? 0 : *number;
}

/// The value of a setting or a condition, as "8 KiB" if its `name` ends in "_bytes".
inline std::string label_text(std::string_view name, const Value& value) {
  if (!name.ends_with("_bytes") || !std::holds_alternative<double>(value)) return value_text(value);
  return format_bytes(static_cast<std::uint64_t>(number_in(value)));
}

/// The whole number in `value`, or 0 if it holds none.
inline std::uint64_t count_in(const Value& value) {
  return static_cast<std::uint64_t>(number_in(value));
}

}  // namespace texprobe
