#pragma once

#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include "texprobe/experiment.hpp"
#include "texprobe/findings.hpp"

/// The types in which settings.hpp is written.
namespace texprobe {

/// How an option's numbers are typed. `texels` may also be given in bytes, by adding a unit.
enum class Unit : std::uint8_t { count, count_or_max, count_or_any, bytes, texels };

/// One value of an option: a number, or an enumerator's.
struct Amount {
  /// What "max" and "any" stand for, until the device is known.
  static constexpr std::uint32_t max = UINT32_MAX;

  std::uint64_t number = 0;
  bool in_bytes = false;

  bool operator==(const Amount&) const = default;
};

struct Setting {
  /// As recordings, findings and the CSV call it.
  const char* name;
  /// Of which experiments tables and messages show it; of none if it only follows from others.
  bool (*shown_for)(const Experiment&) = nullptr;
  /// The option that sweeps it, if there is one.
  const char* option = nullptr;
  const char* help = "";
  Unit unit = Unit::count;
  /// The limits of a count.
  std::uint32_t least = 1;
  std::uint32_t most = Amount::max - 1;

  /// These follow from its type. An enumeration has `names`, and `named` reads one, or "all".
  Value (*value_in)(const Experiment&) = nullptr;
  std::span<const char* const> names{};
  std::vector<Amount> (*named)(std::string_view) = nullptr;
  bool fits_32_bits = true;

  [[nodiscard]] bool is_shown_for(const Experiment& e) const {
    return shown_for != nullptr && shown_for(e);
  }
};

/// A setting whose option has values of type T.
template <class T>
struct SettingOf : Setting {
  constexpr explicit SettingOf(const Setting& row) : Setting{row} {
    fits_32_bits = sizeof(T) <= sizeof(std::uint32_t);
    if constexpr (std::is_enum_v<T>) {
      names = Names<T>::values;
      named = [](std::string_view text) {
        std::vector<Amount> amounts;
        for (const T value : text == "all" ? all_of<T>() : std::vector{from_name<T>(text)})
          amounts.push_back({static_cast<std::uint64_t>(value)});
        return amounts;
      };
    }
  }
};

/// The `field` of `e`, or of the part of `e` that has it.
template <class T, class Part>
constexpr auto& field_of(auto& e, T Part::* field) {
  if constexpr (std::is_same_v<Part, Experiment>)
    return e.*field;
  else if constexpr (std::is_same_v<Part, Workload>)
    return e.workload.*field;
  else if constexpr (std::is_same_v<Part, Program>)
    return e.workload.program.*field;
  else
    return e.workload.list.*field;
}

template <class T>
Value as_value(const T& field) {
  if constexpr (std::is_enum_v<T>)
    return name_of(field);
  else if constexpr (std::is_arithmetic_v<T>)
    return static_cast<double>(field);
  else if constexpr (std::is_same_v<T, Coord> || std::is_same_v<T, std::string>)
    return field;
  else
    return field ? as_value(*field) : Value{};
}

/// A setting that is kept in `Field`.
template <auto Field,
          class T = std::remove_cvref_t<decltype(field_of(std::declval<Experiment&>(), Field))>>
struct Row : SettingOf<T> {
  constexpr explicit Row(const Setting& row) : SettingOf<T>{row} {
    this->value_in = [](const Experiment& e) { return as_value(in(e)); };
  }
  static constexpr auto& in(auto& e) { return field_of(e, Field); }
};

}  // namespace texprobe
