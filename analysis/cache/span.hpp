#pragma once

#include <cstdint>
#include <vector>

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

}  // namespace texprobe
