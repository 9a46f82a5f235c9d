#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>

#include "probes/advise/device/pattern_threads.hpp"
#include "probes/advise/kernel.hpp"

/// The pattern that a variant describes.
namespace texprobe::advise {

template <std::size_t Axes>
Stencil<Axes> stencil_of(const Variant& w) {
  return {w.extent, 1 + (2 * static_cast<std::uint32_t>(Axes) * w.reach),
          static_cast<int>(w.reach)};
}

inline Rotation rotation_of(const Variant& w) {
  const float centre_x = static_cast<float>(w.extent[0] - 1) / 2;
  const float centre_y = static_cast<float>(w.extent[1] - 1) / 2;
  // Rounding may lengthen an offset by a ten-millionth at each turn.
  const double radius = std::min(centre_x, centre_y) * (1 - (2e-7 * w.reads));
  const std::uint32_t side =
      std::max(2U, static_cast<std::uint32_t>(std::numbers::sqrt2 * radius)) - 1;
  return {{side, side, 1},
          w.reads,
          centre_x,
          centre_y,
          static_cast<float>(side - 1) / 2,
          static_cast<float>(std::cos(std::numbers::pi / w.reads)),
          static_cast<float>(std::sin(std::numbers::pi / w.reads))};
}

inline RayMarch ray_march_of(const Variant& w) {
  RayMarch march{{2 * w.extent[0], 2 * w.extent[1], 1}, w.reads, {}, {}};
  const Coord counts{march.threads[0], march.threads[1], w.reads};
  for (std::size_t axis = 0; axis < RayMarch::axes; ++axis) {
    march.fifth[axis] = static_cast<float>(w.extent[axis] - 1) / 5;
    march.pitch[axis] = 1 / static_cast<float>(counts[axis]);
  }
  return march;
}

/// A short list is run by more threads than it has, until there are about this many of both. Fewer
/// would leave SMs idle, or time the launch and not the reads.
inline constexpr std::uint64_t least_listed_threads = std::uint64_t{1} << 18U;
inline constexpr std::uint64_t least_listed_samples = std::uint64_t{1} << 23U;

template <std::size_t Axes>
auto with_listed(const Variant& w, const std::uint32_t* list, auto use) {
  const std::uint64_t copies =
      std::max(least_listed_threads, least_listed_samples / w.reads) / w.list_threads;
  const Coord threads{
      w.list_threads * static_cast<std::uint32_t>(std::max<std::uint64_t>(1, copies)), 1, 1};
  return w.filter == Filter::point
             ? use(Listed<Axes, false>{threads, w.reads, w.list_threads, list})
             : use(Listed<Axes, true>{threads, w.reads, w.list_threads, list});
}

/// Returns what `use` makes of the pattern of `w`. `list` is where the caller has its list's words.
auto with_pattern(const Variant& w, const std::uint32_t* list, auto use) {
  if (w.kind == Pattern::stencil2d) return use(stencil_of<2>(w));
  if (w.kind == Pattern::stencil3d) return use(stencil_of<3>(w));
  if (w.kind == Pattern::rotate) return use(rotation_of(w));
  if (w.kind == Pattern::raymarch) return use(ray_march_of(w));
  switch (axes_in(with_layers(w))) {
    case 1: return with_listed<1>(w, list, use);
    case 2: return with_listed<2>(w, list, use);
    default: return with_listed<3>(w, list, use);
  }
}

/// The threads of `w`'s pattern.
inline Coord grid_of(const Variant& w) {
  return with_pattern(w, nullptr, [](const auto& p) { return p.threads; });
}

/// The samples that all the threads of `w`'s pattern take in one pass.
inline std::uint64_t samples_in_pass(const Variant& w) {
  return with_pattern(w, nullptr, [](const auto& p) { return volume(p.threads) * p.samples; });
}

/// The thread numbered `index` in row order.
constexpr std::array<int, 3> thread_at(const Coord& threads, std::uint64_t index) {
  return {static_cast<int>(index % threads[0]), static_cast<int>(index / threads[0] % threads[1]),
          static_cast<int>(index / threads[0] / threads[1])};
}

}  // namespace texprobe::advise
