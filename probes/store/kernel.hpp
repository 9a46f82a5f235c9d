#pragma once

#include "probes/core/experiment/whole_gpu.hpp"

namespace texprobe::store {

/// Where successive threads write: along a row, down a column, across a tile of 8 by 4, along the
/// Morton curve, or each in a run of its own.
enum class Order : std::uint8_t { row, column, tile, morton, run };
constexpr auto names_of(Order /*tag*/) {
  return named("order", "row", "column", "tile", "morton", "run");
}

/// The texels that a thread writes in the order `run`.
inline constexpr std::uint32_t run_texels = 100;

/// Writes a whole image, with successive threads in some order.
struct Stores : WholeGpu {
  static const Kernel& kernel();

  /// `gl_store` writes a render buffer of OpenGL. `gl_map` only takes one from OpenGL, and gives
  /// it back.
  enum class Kind : std::uint8_t { store, gl_store, gl_map };
  friend constexpr auto names_of(Kind /*tag*/) {
    return named("kernel", "store", "gl_store", "gl_map");
  }

  Kind kind = Kind::store;
  Order order = Order::row;

  bool operator==(const Stores&) const = default;
};

inline bool is_paced_by_host(const Stores& e) { return e.kind == Stores::Kind::gl_map; }

void validate(const Stores& e);
gpu::Launch launch_for(const Stores& e, const Gpu& gpu);
Measurement time_on_gpu(gpu::LaunchTimer& timer, const Stores& e);
bool can_run(const Stores& e);

}  // namespace texprobe::store
