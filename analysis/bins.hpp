#pragma once

#include <cstdint>

/// The 512 bins of a warp's histogram: one for each cycle below 256, then 32 for each doubling.
/// The last bin has no upper end, so no fetch is dropped.
namespace texprobe {

inline constexpr std::uint32_t bin_count = 512;
inline constexpr std::uint32_t exact_bins = 256;
inline constexpr std::uint32_t bins_per_octave = 32;
inline constexpr std::uint32_t longest_binned_cycles = 65535;

constexpr std::uint32_t bin_of(std::uint32_t cycles) {
  if (cycles < exact_bins) return cycles;
  if (cycles > longest_binned_cycles) return bin_count - 1;
  std::uint32_t bin = exact_bins;
  for (; cycles >= 2 * exact_bins; cycles /= 2) bin += bins_per_octave;
  return bin + ((cycles - exact_bins) / (exact_bins / bins_per_octave));
}

/// The middle of `bin`, which stands for every time in it.
constexpr std::uint32_t cycles_of_bin(std::uint32_t bin) {
  if (bin < exact_bins) return bin;
  constexpr std::uint32_t width = exact_bins / bins_per_octave;
  const std::uint32_t octave = (bin - exact_bins) / bins_per_octave;
  return (exact_bins + (bin % bins_per_octave * width) + (width / 2)) << octave;
}

}  // namespace texprobe
