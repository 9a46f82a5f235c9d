#pragma once

#include <array>
#include <cstdint>

#include <optional>
#include <string>
#include <vector>

#include "texprobe/detail/path.hpp"
#include "texprobe/detail/units.hpp"
#include "texprobe/source.hpp"

/// What planning may know of a GPU. It comes from the driver, or from a profile.
namespace texprobe {

/// The same on every GPU since Pascal.
inline constexpr std::uint32_t max_block_threads = 1024;
inline constexpr std::uint32_t most_block_depth = 64;

/// As `cudaMallocPitch` rounds a row up.
constexpr std::uint64_t usual_pitch(std::uint64_t row_bytes) {
  return (row_bytes + 511) / 512 * 512;
}

/// In texels. Chains are written into arrays through surfaces, so their limits are taken in.
struct ImageLimits {
  /// For texels of 1, 2, 4, 8 and 16 bytes.
  std::array<std::uint32_t, 5> linear{1U << 28U, 1U << 28U, 1U << 28U, 1U << 28U, 1U << 28U};
  Coord pitched{131072, 65000, 1};
  std::uint32_t pitch_bytes = 2097120;
  Coord flat{131072, 65536, 1};
  Coord deep{16384, 16384, 16384};
  Coord layered{32768, 32768, 2048};

  [[nodiscard]] Coord on(Path path, std::uint32_t texel_bytes) const;
};

/// What an SM of one compute capability holds.
struct Architecture {
  /// 75 for 7.5.
  std::uint32_t number = 0;
  std::uint32_t threads = 0;
  std::uint32_t blocks = 0;
  std::uint32_t shared_bytes = 0;
  /// The shared memory that the driver takes for each block.
  std::uint32_t reserved_bytes = 0;
  /// The sizes that shared memory can take out of L1, smallest first.
  std::vector<std::uint32_t> carveouts;

  /// The driver does not tell these. `store_bytes` is one L1 with the carve-out that it gives up.
  std::uint32_t store_bytes = 0;
  std::uint32_t l1s = 1;
  bool global_skips_l1 = false;

  /// The fewest blocks that fill the SM. Smaller blocks would enlarge the carve-out.
  [[nodiscard]] std::uint32_t filling_blocks() const {
    return (threads + max_block_threads - 1) / max_block_threads;
  }
};

struct Gpu {
  std::string name;
  Architecture sm;
  std::uint32_t sm_count = 0;
  std::uint64_t l2_bytes = 0;
  std::uint64_t memory_bytes = 0;
  ImageLimits limits{};
};

namespace gpu {

/// One launch of a kernel. Planning it needs only a Gpu, so the tests can plan for any.
struct Launch {
  const void* kernel = nullptr;
  Coord grid{1, 1, 1};
  Coord block{1, 1, 1};
  /// The blocks that an SM must hold at once, or the measurement is not what it claims to be.
  std::uint32_t resident_blocks = 1;
  std::uint32_t shared_bytes = 0;
  /// The value of `cudaFuncAttributePreferredSharedMemoryCarveout`, if it matters.
  std::optional<int> carveout_percent{};

  [[nodiscard]] unsigned threads() const {
    return static_cast<unsigned>(volume(grid) * volume(block));
  }
};

}  // namespace gpu

/// The nominal figures of `gpu`, as a recording keeps them.
Source source_of(const Gpu& gpu);

/// Null for a compute capability that no profile has.
const Architecture* find_architecture(std::uint32_t number);

}  // namespace texprobe
