#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "texprobe/findings.hpp"

/// Kinds of estimates and their conditions. A probe declares its own. Those here are shared with
/// imported curves and comparisons, or by several probes.
namespace texprobe {

/// A key of an estimate's `given`, whose values are of type T.
template <class T>
struct Key {
  const char* name;

  /// The entry of Labels that says `value`.
  Labels::value_type operator()(const T& value) const {
    if constexpr (std::is_enum_v<T>)
      return {name, name_of(value)};
    else if constexpr (std::is_integral_v<T>)
      return {name, static_cast<double>(value)};
    else
      return {name, value};
  }

  [[nodiscard]] bool is_in(const Estimate& e) const { return label(e.given, name) != Value{}; }

  /// Its value in `e`, which must have it.
  [[nodiscard]] T of(const Estimate& e) const {
    const Value value = label(e.given, name);
    if constexpr (std::is_enum_v<T>)
      return from_name<T>(std::get<std::string>(value));
    else if constexpr (std::is_integral_v<T>)
      return static_cast<T>(std::get<double>(value));
    else
      return std::get<T>(value);
  }
};

/// A kind of estimate: its name, its unit, and the keys that follow its path and texel size.
struct Quantity {
  const char* name;
  const char* unit;
  std::array<const char*, 8> keys{};

  // NOLINTNEXTLINE(*-explicit-*): a quantity goes wherever the name of an estimate does.
  constexpr operator std::string_view() const { return name; }
};

/// A quantity whose estimates cannot be made without a value of the right type for each key.
template <class... T>
struct KeyedQuantity : Quantity {
  constexpr KeyedQuantity(const char* called, const char* in_unit, Key<T>... given)
      : Quantity{called, in_unit, {given.name...}} {}

  /// Another quantity with the same keys.
  [[nodiscard]] constexpr KeyedQuantity renamed(const char* called, const char* in_unit) const {
    KeyedQuantity other = *this;
    other.name = called;
    other.unit = in_unit;
    return other;
  }
};

/// A path read with one texel size.
struct Subject {
  Path path = Path::tex1d;
  std::uint32_t texel_bytes = 4;

  auto operator<=>(const Subject&) const = default;
};

namespace key {
inline constexpr Key<Path> path{"path"};
inline constexpr Key<std::uint32_t> texel_bytes{"texel_bytes"};
inline constexpr Key<std::uint32_t> carveout{"carveout_bytes"};
inline constexpr Key<std::uint64_t> footprint{"footprint_bytes"};
inline constexpr Key<std::uint32_t> stride{"stride"};
inline constexpr Key<Walk> walk{"walk"};
inline constexpr Key<std::uint32_t> spread{"spread"};
inline constexpr Key<Axis> axis{"axis"};
inline constexpr Key<std::uint32_t> warps{"warps"};
inline constexpr Key<Level> level{"level"};
inline constexpr Key<std::uint32_t> offset{"offset"};
inline constexpr Key<std::uint32_t> plateau{"plateau"};
inline constexpr Key<std::uint32_t> sm{"sm"};
}  // namespace key

inline Labels labels_of(const Subject& subject) {
  return {key::path(subject.path), key::texel_bytes(subject.texel_bytes)};
}

/// docs/formats.md says what each one means.
namespace quantity {
inline constexpr KeyedQuantity l1_capacity{"l1.capacity", "bytes", key::carveout};
inline constexpr KeyedQuantity l1_half_miss{"l1.half_miss", "bytes", key::carveout};
inline constexpr KeyedQuantity l1_shape_capacity{"l1.shape_capacity", "bytes", key::carveout};
inline constexpr KeyedQuantity l1_sector{"l1.sector", "texels"};
inline constexpr KeyedQuantity l1_line{"l1.line", "texels"};
inline constexpr KeyedQuantity l1_latency{"l1.latency", "cycles"};
inline constexpr KeyedQuantity l2_latency{"l2.latency", "cycles"};
inline constexpr KeyedQuantity dram_latency{"dram.latency", "cycles"};
inline constexpr KeyedQuantity l2_far_latency{"l2.far_latency", "cycles"};
inline constexpr KeyedQuantity l2_capacity{"l2.capacity", "bytes"};
inline constexpr KeyedQuantity l2_sm_latency{"l2.sm_latency", "cycles", key::sm};
inline constexpr KeyedQuantity plateau_latency{"plateau.latency", "cycles", key::plateau};
inline constexpr KeyedQuantity plateau_end{"plateau.end", "bytes", key::plateau};
}  // namespace quantity

}  // namespace texprobe
