#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "texprobe/detail/lists.hpp"
#include "texprobe/detail/names.hpp"

namespace texprobe {

/// The types of number in a user's data, under NumPy's names.
enum class Number : std::uint8_t {
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float16,
  float32,
  float64
};
constexpr auto names_of(Number /*tag*/) {
  return named("type", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64",
               "float16", "float32", "float64");
}

constexpr bool is_float(Number type) { return type >= Number::float16; }
constexpr bool is_unsigned(Number type) {
  return !is_float(type) && static_cast<int>(type) % 2 == 1;
}
constexpr std::uint32_t bytes_of(Number type) {
  return std::array{1U, 1U, 2U, 2U, 4U, 4U, 8U, 8U, 2U, 4U, 8U}[static_cast<std::size_t>(type)];
}

/// The contents of a `.npy` file.
struct NumberArray {
  Number type = Number::uint8;
  /// In NumPy's order, so the last axis is the one whose numbers lie side by side.
  std::vector<std::uint64_t> shape{};
  /// The numbers, little-endian. If there are none, the array holds zeros.
  std::string_view bytes{};
  /// Keeps `bytes` alive.
  std::shared_ptr<const void> owner{};

  [[nodiscard]] std::uint64_t count() const {
    std::uint64_t product = 1;
    for (const std::uint64_t side : shape) product *= side;
    return product;
  }
  [[nodiscard]] std::uint64_t size_bytes() const { return count() * bytes_of(type); }

  /// "(480, 640, 4)"
  [[nodiscard]] std::string shape_text() const {
    return "(" + joined(shape, [](std::uint64_t side) { return std::to_string(side); }) +
           (shape.size() == 1 ? ",)" : ")");
  }
};

}  // namespace texprobe
