#include <algorithm>
#include <bit>

#include "analysis/cache/span.hpp"
#include "texprobe/detail/lists.hpp"

namespace texprobe {

void Span::add(std::uint32_t vector) {
  vector = reduced(vector);
  if (vector == 0) return;
  for (std::uint32_t& other : basis_)
    if ((other & std::bit_floor(vector)) != 0) other ^= vector;
  basis_.push_back(vector);
}

std::uint32_t Span::reduced(std::uint32_t vector) const {
  // Adding one of the basis lowers a vector if that has its highest bit.
  for (const std::uint32_t other : basis_) vector = std::min(vector, vector ^ other);
  return vector;
}

std::vector<std::uint32_t> Span::sums_that_vanish(std::uint32_t bits) const {
  std::vector<std::uint32_t> sums;
  for (std::uint32_t bit = 1; bit < std::uint64_t{1} << bits; bit *= 2) {
    if (reduced(bit) != bit) continue;
    std::uint32_t& sum = sums.emplace_back(bit);
    for (const std::uint32_t vector : basis_)
      if ((vector & bit) != 0) sum |= std::bit_floor(vector);
  }
  return sums;
}

std::string sums_text(const std::vector<Coord>& sums) {
  if (sums.empty()) return "none";
  return joined(sums, [](const Coord& bits) {
    std::vector<std::string> terms;
    for (const Axis axis : all_of<Axis>())
      for (std::uint32_t rest = bits[index_of(axis)]; rest != 0; rest &= rest - 1)
        terms.push_back(name_of(axis) + std::to_string(std::countr_zero(rest)));
    return joined(terms, {}, "^");
  });
}

}  // namespace texprobe
