#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "analysis/cache/policy.hpp"
#include "probes/core/experiment/device.hpp"
#include "texprobe/detail/units.hpp"

namespace texprobe {

/// A cache of known geometry. docs/model.md describes each parameter.
struct ModelParameters {
  std::uint32_t capacity_bytes = 48 * kib;
  std::uint32_t line_bytes = 128;
  std::uint32_t sector_bytes = 32;
  std::uint32_t ways = 4;
  Policy policy = Policy::lru;
  /// A line's shape in 4-byte texels on the array paths.
  Coord tile{8, 4, 1};
  std::uint32_t l2_bytes = 8 * mib;
  std::uint32_t max_warps = 64;

  double hit_cycles = 90;
  double miss_cycles = 300;
  double dram_cycles = 600;
  /// The standard deviation of every latency.
  double noise_cycles = 3;
  /// The share of timed fetches that are held up for no reason.
  double outliers = 0;
  /// The share of experiments during which another process wipes the cache.
  double interrupts = 0;
  std::uint64_t seed = 1;
  /// The key of the profile whose limits, carve-outs and quirks it has, if any.
  std::string gpu{};
  /// If not zero, it seeds a hash of the lines' coordinates to a power of two of sets. Tags that
  /// `capacity_bytes` leaves no room for make a separate data store.
  std::uint64_t hash = 0;
  std::uint32_t banks = 1;
  std::uint32_t burst = 1;
  /// For `Policy::aged`.
  std::uint32_t age = 2;
  /// The first of the two caches of constant memory.
  std::uint32_t constant_bytes = 2 * kib;
  /// What L2 and DRAM take longer from the last SM than from the first.
  double far_cycles = 0;
  /// The reach of a TLB that lies behind L1, if not zero, and what a miss in it adds.
  std::uint32_t tlb_bytes = 0;
  double penalty_cycles = 100;

  /// The rule for a whole warp: the lanes that are served together, and the banks that they share.
  std::uint32_t group = warp_lanes;
  std::uint32_t tag_banks = 1;
  std::uint32_t data_banks = 0;
  std::uint32_t word_bytes = 4;
  double floor_cycles = 1;
  /// If not zero, it seeds the banks' hashes, and how the stages work together.
  std::uint64_t rule = 0;

  bool operator==(const ModelParameters&) const = default;
};

/// Reads "capacity=48KiB,ways=4,...". Keys left out get defaults that suit the others.
/// Throws InputError for an unknown key or a cache that cannot be built.
ModelParameters parse_model(std::string_view text);

/// The text from which `parse_model` gives `parameters` again.
std::string format_model(const ModelParameters& parameters);

/// Throws InputError for a cache that cannot be built.
std::unique_ptr<Device> open_model(const ModelParameters& parameters);

}  // namespace texprobe
