#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace texprobe::detail {

/// The number that `text` spells, if it holds nothing else.
template <class Number>
std::optional<Number> read_number(std::string_view text) {
  Number number{};
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || rest != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace texprobe::detail
