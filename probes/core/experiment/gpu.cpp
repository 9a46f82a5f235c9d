#include "probes/core/experiment/gpu.hpp"

#include <algorithm>
#include <bit>

namespace texprobe {
namespace {

/// Sizes are in KiB. Before Volta, shared memory is a store of its own, and takes nothing from L1.
Architecture sm_of(std::uint32_t number, std::uint32_t threads, std::uint32_t blocks,
                   std::uint32_t shared, std::uint32_t store) {
  constexpr std::uint32_t unit = kib;
  std::vector<std::uint32_t> sizes{0, 8, 16, 32, 64, 100, 132, 164, 196, 228};
  if (number < 70) sizes = {0};
  if (number == 70) sizes = {0, 8, 16, 32, 64, 96};
  if (number == 75) sizes = {32, 64};
  std::erase_if(sizes, [&](std::uint32_t size) { return size > shared; });
  for (std::uint32_t& size : sizes) size *= unit;
  return {.number = number,
          .threads = threads,
          .blocks = blocks,
          .shared_bytes = shared * unit,
          .reserved_bytes = number >= 80 ? unit : 0,
          .carveouts = sizes,
          .store_bytes = store * unit,
          .l1s = number == 61 ? 2U : 1U,
          .global_skips_l1 = number == 61};
}

const std::array architectures{
    // clang-format off
    //    compute  threads  blocks  shared  store
    sm_of(60,      2048,    32,     64,     24),
    sm_of(61,      2048,    32,     96,     24),
    sm_of(70,      2048,    32,     96,     128),
    sm_of(75,      1024,    16,     64,     96),
    sm_of(80,      2048,    32,     164,    192),
    sm_of(86,      1536,    16,     100,    128),
    sm_of(87,      1536,    16,     164,    192),
    sm_of(89,      1536,    24,     100,    128),
    sm_of(90,      2048,    32,     228,    256),
    sm_of(100,     2048,    32,     228,    256),
    sm_of(120,     1536,    24,     100,    128),
    // clang-format on
};

}  // namespace

const Architecture* find_architecture(std::uint32_t number) {
  for (const Architecture& architecture : architectures)
    if (architecture.number == number) return &architecture;
  return nullptr;
}

Coord ImageLimits::on(Path path, std::uint32_t texel_bytes) const {
  switch (memory_of(path)) {
    case Memory::pitched: return {std::min(pitched[0], pitch_bytes / texel_bytes), pitched[1], 1};
    case Memory::flat_array: return flat;
    case Memory::deep_array: return deep;
    case Memory::layered_array: return layered;
    case Memory::table:
    case Memory::linear: break;
  }
  const auto size = static_cast<std::size_t>(std::countr_zero(texel_bytes));
  return {is_texture(path) ? linear.at(size) : 1U << 31U, 1, 1};
}

Source source_of(const Gpu& gpu) {
  // No chase has more warps than two blocks hold.
  constexpr std::uint32_t most_warps = 2 * max_block_threads / warp_lanes;
  const Architecture& sm = gpu.sm;
  Source source;
  source.device = gpu.name;
  source.compute_capability = std::to_string(sm.number / 10) + "." + std::to_string(sm.number % 10);
  source.sm_count = gpu.sm_count;
  source.max_warps = std::min(most_warps, sm.threads / warp_lanes);
  source.l2_bytes = gpu.l2_bytes;
  source.memory_bytes = gpu.memory_bytes;
  source.carveouts = sm.carveouts;
  std::erase_if(source.carveouts, [&](std::uint32_t bytes) {
    return bytes < sm.filling_blocks() * sm.reserved_bytes;
  });
  source.mig = gpu.name.find("MIG") != std::string::npos;
  source.split_l1 = sm.l1s > 1;
  return source;
}

}  // namespace texprobe
