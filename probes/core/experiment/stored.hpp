#pragma once

#include <cmath>
#include <limits>
#include <optional>

#include "probes/core/experiment/experiment.hpp"

/// Between the fields of a struct and the values that a recording has for them.
namespace texprobe {

template <class T>
Stored to_stored(const T& value) {
  if constexpr (std::is_enum_v<T>)
    return name_of(value);
  else if constexpr (std::is_same_v<T, std::uint32_t>)
    return std::uint64_t{value};
  else
    return value;
}

template <class T>
Stored to_stored(const std::optional<T>& value) {
  return value ? to_stored(*value) : Stored{};
}

/// Throws InputError, which says that `wanted` was expected, and what was found.
[[noreturn]] void refuse_stored(const Stored& found, const std::string& wanted);

/// What `look_up` finds for a name in a file. If it knows none, a later release may have added it.
auto from_later_release(auto look_up) {
  try {
    return look_up();
  } catch (const InputError& error) {
    throw InputError(std::string{error.what()} + "; if a newer texprobe wrote this, update");
  }
}

template <class T>
const T& held_in(const Stored& stored, const char* wanted) {
  if (!std::holds_alternative<T>(stored)) refuse_stored(stored, wanted);
  return std::get<T>(stored);
}

template <class T>
void from_stored(const Stored& stored, T& value) {
  const std::uint64_t* const whole = std::get_if<std::uint64_t>(&stored);
  if constexpr (std::is_same_v<T, bool>) {
    value = held_in<bool>(stored, "true or false");
  } else if constexpr (std::is_integral_v<T>) {
    constexpr T most = std::numeric_limits<T>::max();
    if (whole == nullptr || *whole > most)
      refuse_stored(stored, "a whole number from 0 to " + std::to_string(most));
    value = static_cast<T>(*whole);
  } else if constexpr (std::is_floating_point_v<T>) {
    constexpr auto wanted = "a number below 2^32";
    value = whole != nullptr ? static_cast<double>(*whole) : held_in<double>(stored, wanted);
    if (std::abs(value) > UINT32_MAX) refuse_stored(stored, wanted);
  } else if constexpr (std::is_enum_v<T>) {
    const auto& name = held_in<std::string>(stored, "text");
    value = from_later_release([&] { return from_name<T>(name); });
  } else {
    value = held_in<T>(stored, std::is_same_v<T, Coord> ? "[x, y, z]" : "text");
  }
}

template <class T>
void from_stored(const Stored& stored, std::optional<T>& value) {
  value.reset();
  if (stored != Stored{}) from_stored(stored, value.emplace());
}

}  // namespace texprobe
