#pragma once

#include <charconv>
#include <concepts>
#include <optional>
#include <string>
#include <string_view>

#include "texprobe/error.hpp"

/// Reading a number, and naming the place of a fault.
namespace texprobe::detail {

/// The number that `text` spells, if it holds nothing else.
template <class Number>
std::optional<Number> read_number(std::string_view text) {
  Number number{};
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || rest != text.data() + text.size()) return std::nullopt;
  return number;
}

/// What `action` returns. An InputError from it gets `place` in front: a file, a field, an option.
template <class Action>
decltype(auto) within(std::string_view place, Action action) {
  try {
    return action();
  } catch (const InputError& error) {
    throw InputError(std::string{place} + ": " + error.what());
  }
}

}  // namespace texprobe::detail

namespace texprobe {

/// Throws InputError with `fault` unless the condition `holds`.
inline void demand(bool holds, std::string_view fault) {
  if (!holds) throw InputError(std::string{fault});
}

/// The same for a check of every run, whose message would cost more than the check does.
void demand(bool holds, const std::invocable auto& fault) {
  if (!holds) throw InputError(fault());
}

}  // namespace texprobe
