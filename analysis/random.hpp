#pragma once

#include <cstdint>
#include <numbers>

namespace texprobe {

/// 2^64 divided by the golden ratio. A product with it spreads low bits over the high ones.
inline constexpr std::uint64_t golden_multiplier = 0x9E3779B97F4A7C15;

/// Scrambles 64 bits. Written out, so that a seed means the same with every standard library.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  for (int round = 0; round < 3; ++round) {
    bits = (bits + 1) * golden_multiplier;
    bits ^= bits >> 29U;
  }
  return bits;
}

/// A seeded permutation of [0, size) that needs no table, so a GPU can evaluate it in parallel.
class Permutation {
 public:
  constexpr Permutation() = default;
  constexpr Permutation(std::uint32_t size, std::uint64_t seed)
      : size_{size}, key_{scramble(seed)} {
    while ((std::uint64_t{1} << (2 * half_bits_)) < size) ++half_bits_;
  }

  /// A Feistel network permutes a power of four; applying it again skips the values past `size`.
  [[nodiscard]] constexpr std::uint32_t operator()(std::uint32_t index) const {
    index = feistel(index);
    while (index >= size_) index = feistel(index);
    return index;
  }

 private:
  [[nodiscard]] constexpr std::uint32_t feistel(std::uint32_t value) const {
    const std::uint32_t mask = (1U << half_bits_) - 1;
    std::uint32_t left = value >> half_bits_;
    std::uint32_t right = value & mask;
    for (std::uint32_t round = 0; round < 4; ++round) {
      std::uint32_t mixed =
          (right + static_cast<std::uint32_t>(key_ >> (10 * round))) * 0x9E3779B1U;
      mixed = (mixed ^ (mixed >> 15U)) * 0x9E3779B1U;
      const std::uint32_t next = left ^ ((mixed >> 16U) & mask);
      left = right;
      right = next;
    }
    return (left << half_bits_) | right;
  }

  std::uint32_t size_ = 1;
  std::uint32_t half_bits_ = 1;
  std::uint64_t key_ = 0;
};

/// Random numbers that are the same with every compiler, which those of <random> are not.
class Random {
 public:
  explicit Random(std::uint64_t seed) : counter_{scramble(seed)} {}

  std::uint64_t below(std::uint64_t bound) { return scramble(counter_++) % bound; }

  /// From 0 up to, but not including, 1.
  double uniform() { return static_cast<double>(scramble(counter_++) >> 11U) * 0x1p-53; }

  /// Bell-shaped with mean 0 and deviation 1: the sum of four uniform numbers.
  double bell() {
    std::uint64_t bits = scramble(counter_++);
    double sum = 0;
    for (int i = 0; i < 4; ++i, bits >>= 16U) sum += static_cast<double>(bits & 0xFFFFU) / 0xFFFF;
    return (sum - 2) * std::numbers::sqrt3;
  }

 private:
  std::uint64_t counter_;
};

}  // namespace texprobe
