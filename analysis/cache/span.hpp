#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "texprobe/detail/path.hpp"

namespace texprobe {

/// Sums of bits, in reduced echelon form over GF(2), each with its highest bit as its own.
class Span {
 public:
  void add(std::uint32_t vector);
  /// The same for all vectors that differ by one of the span.
  [[nodiscard]] std::uint32_t reduced(std::uint32_t vector) const;
  [[nodiscard]] const std::vector<std::uint32_t>& basis() const { return basis_; }
  /// The sums of the low `bits` bits that are 0 on the whole span.
  [[nodiscard]] std::vector<std::uint32_t> sums_that_vanish(std::uint32_t bits) const;

 private:
  std::vector<std::uint32_t> basis_;
};

/// A hash has, for each bit of its value, the bits of x, y and z that it sums modulo 2.
inline std::uint32_t hash_of(const std::vector<Coord>& sums, const Coord& texel) {
  std::uint32_t value = 0;
  for (std::size_t bit = 0; bit < sums.size(); ++bit) {
    const Coord& sum = sums[bit];
    const std::uint32_t terms = (texel[0] & sum[0]) ^ (texel[1] & sum[1]) ^ (texel[2] & sum[2]);
    value |= static_cast<std::uint32_t>(__builtin_parity(terms)) << bit;
  }
  return value;
}

/// "x3^y3, y2", or "none".
std::string sums_text(const std::vector<Coord>& sums);

}  // namespace texprobe
