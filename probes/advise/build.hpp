#pragma once

#include <memory>

#include "probes/advise/compile/nvrtc.hpp"
#include "probes/advise/device/copy_plan.hpp"
#include "texprobe/detail/path.hpp"

namespace texprobe::advise {

/// The function with which a kernel reads a texture.
enum class Fetch : std::uint8_t {
  tex1Dfetch,
  tex1D,
  tex2D,
  tex3D,
  tex1DLayered,
  tex2DLayered,
  other
};
constexpr auto names_of(Fetch /*tag*/) {
  return named("fetch", "tex1Dfetch", "tex1D", "tex2D", "tex3D", "tex1DLayered", "tex2DLayered");
}

constexpr std::uint32_t axes_of(Fetch fetch) {
  return std::array{1U, 1U, 2U, 3U, 1U, 2U, 0U}[static_cast<std::size_t>(fetch)];
}
constexpr bool is_layered(Fetch fetch) {
  return fetch == Fetch::tex1DLayered || fetch == Fetch::tex2DLayered;
}

/// One texture that a variant reads from a copy.
struct CopiedImage {
  /// A position in KernelLaunch::arguments, and the place of the handle there.
  std::size_t argument = 0;
  std::uint64_t at_byte = 0;
  std::size_t memory = 0;
  CopyPlan plan{};
  /// Whether the copy goes on into a `__constant__` table.
  bool to_table = false;
};

/// A kernel that is ready to launch.
struct Build {
  /// Its symbols are the kernel's, those of the launch's constants, and then those of its tables.
  std::shared_ptr<const Compiled> compiled{};
  std::vector<CopiedImage> copies{};
  Coord grid{};
  Coord block{};
  /// A kernel of texprobe's around the user's takes the user's grid as a last argument.
  bool wraps = true;
};

/// The blocks that hold all of `threads`.
constexpr Coord blocks_covering(const Coord& threads, const Coord& block) {
  const auto along = [&](std::size_t axis) { return ((threads[axis] - 1) / block[axis]) + 1; };
  return {along(0), along(1), along(2)};
}

}  // namespace texprobe::advise
