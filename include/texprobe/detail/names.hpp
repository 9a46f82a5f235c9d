#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "texprobe/error.hpp"

namespace texprobe {

/// What one value of an enumeration is called, and the spellings in the order of the enumerators.
template <std::size_t Count>
struct Names {
  const char* noun;
  std::array<const char*, Count> values;
};

/// Each enumeration that users type or files store has a `names_of` beside it that returns this.
constexpr auto named(const char* noun, auto... values) {
  return Names<sizeof...(values)>{noun, {values...}};
}

template <class Enum>
inline constexpr auto spellings = names_of(Enum{});

template <class Enum>
std::string name_of(Enum value) {
  return spellings<Enum>.values.at(static_cast<std::size_t>(value));
}

/// What "all" stands for: every enumerator, or those that the enumeration's `is_general` accepts.
template <class Enum>
std::vector<Enum> all_of() {
  std::vector<Enum> all;
  for (std::size_t i = 0; i < spellings<Enum>.values.size(); ++i) {
    if constexpr (requires { is_general(Enum{}); }) {
      if (!is_general(static_cast<Enum>(i))) continue;
    }
    all.push_back(static_cast<Enum>(i));
  }
  return all;
}

/// The position of `text` among `values`. Throws InputError, listing them, if it is not there.
inline std::size_t position_among(std::span<const char* const> values, std::string_view text,
                                  const std::string& noun) {
  for (std::size_t i = 0; i < values.size(); ++i)
    if (values[i] == text) return i;
  std::string choices;
  for (const char* const value : values) choices.append(choices.empty() ? "" : ", ").append(value);
  throw InputError("unknown " + noun + " '" + std::string{text} + "'; choose from " + choices);
}

template <class Enum>
Enum from_name(std::string_view text) {
  return static_cast<Enum>(position_among(spellings<Enum>.values, text, spellings<Enum>.noun));
}

}  // namespace texprobe
