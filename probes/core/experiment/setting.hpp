#pragma once

#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include "texprobe/findings.hpp"

/// An option that takes a value, a list or a range, for a study to sweep.
namespace texprobe {

/// How an option's numbers are typed. `texels` may also be given in bytes, by adding a unit. A
/// `flag` takes no value.
enum class Unit : std::uint8_t { count, count_or_max, count_or_any, bytes, texels, flag };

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
  std::string_view name;
  /// The option that sweeps it, if there is one.
  const char* option = nullptr;
  const char* help = "";
  Unit unit = Unit::count;
  /// The limits of a count.
  std::uint32_t least = 1;
  std::uint32_t most = Amount::max - 1;

  /// These follow from its type. An enumeration has `names`, and `named` reads one, or "all".

  std::span<const char* const> names{};
  std::vector<Amount> (*named)(std::string_view) = nullptr;
  bool fits_32_bits = true;
};

/// A setting whose option has values of type T.
template <class T>
struct SettingOf : Setting {
  constexpr explicit SettingOf(const Setting& row) : Setting{row} {
    fits_32_bits = sizeof(T) <= sizeof(std::uint32_t);
    if constexpr (std::is_enum_v<T>) {
      names = spellings<T>.values;
      named = [](std::string_view text) {
        std::vector<Amount> amounts;
        for (const T value : text == "all" ? all_of<T>() : std::vector{from_name<T>(text)})
          amounts.push_back({static_cast<std::uint64_t>(value)});
        return amounts;
      };
    }
  }
};

}  // namespace texprobe
