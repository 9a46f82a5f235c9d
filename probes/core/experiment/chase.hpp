#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "probes/core/experiment/experiment.hpp"

namespace texprobe {

/// A warp counts its histogram in 16-bit cells.
inline constexpr std::uint32_t max_timed_fetches = 65535;

/// Ordered samples take the place of the histogram, one to a cell.
inline constexpr std::uint32_t max_ordered_samples = 512;

/// As an `offset`: each of a warp's fetches has its own.
inline constexpr std::uint32_t any_offset = UINT32_MAX;

/// What is kept of the timed fetches: a histogram for each warp, their sum, or each time in order.
enum class Keep : std::uint8_t { per_warp, pooled, ordered };
constexpr auto names_of(Keep /*tag*/) {
  return named("kind of result", "per_warp", "pooled", "ordered");
}

/// One pointer chase on one SM.
///
/// The footprint is cut into *places* of `stride` texels, and the chain fetches the first texel of
/// each. Every warp starts at its own point of the chain and goes through three phases: warm-up
/// fetches, untimed fetches counted inside one window of the SM's clock, and timed fetches.
struct Chase : Parameters {
  static const Kernel& kernel();

  Coord stride{1, 1, 1};
  /// On a path with three axes: the places fill one slice, where they would fill a block.
  bool flat = false;
  Walk walk = Walk::sequential;
  /// Closes the chain after this many places of the walk; 0 visits them all.
  std::uint32_t places = 0;

  /// If not zero, each place is fetched a second time, this far from its first texel.
  Coord partner{0, 0, 0};
  /// How many places get their first fetch before the first of them gets its second.
  std::uint32_t partner_lag = 1;
  /// Instead of `partner`: successive places take each other texel of this box as their partner.
  Coord neighbours{0, 0, 0};

  /// Lane i lies floor(i * spread / 32) texels along `axis`. With 0, one lane works alone.
  std::uint32_t spread = 0;
  Axis axis = Axis::x;
  /// The texels by which the warps are misaligned along `axis`, or `any_offset`.
  std::uint32_t offset = 0;
  std::uint32_t warps = 1;

  /// The shared memory asked for. The Measurement holds what was granted.
  std::uint32_t carveout_bytes = 0;

  /// If set, this linear path reads `rival_bytes` of other memory after the warm-up.
  std::optional<Path> rival;
  std::uint32_t rival_bytes = 0;

  std::uint32_t warm_fetches = 0;
  std::uint32_t window_cycles = 0;
  std::uint32_t timed_fetches = 0;
  Keep keep = Keep::per_warp;

  /// For teaching: the closing clock read does not wait for the fetch. Needs 4-byte texels.
  bool broken_timer = false;

  /// If not empty, there is no chain: one lane times fetches from these places, from a cold L1.
  /// Places are numbered row by row, and listed as in "7,20:30,64:512:64". `places` takes that many
  /// of them at random. A sequential walk laps the list, and a random one draws each fetch from it.
  std::string listed{};
  /// The places along each axis of a list's image.
  Coord image{0, 0, 0};
  /// If not zero, a list keeps only which fetches took longer than this, and their histogram.
  std::uint32_t slow_cycles = 0;
  /// A list's image has `padding` unread texels after every `period` along `axis`.
  std::uint32_t period = 0;
  std::uint32_t padding = 0;

  /// The SM that must run the chase, counted from 0 in the order of their ids.
  std::optional<std::uint32_t> sm{};
  /// If not zero, the value of `cudaLimitMaxL2FetchGranularity` during the chase.
  std::uint32_t l2_fetch_bytes = 0;

  /// For a list that is part of a longer trace: that trace's rows, or 0 if they are not known, and
  /// a checksum of them.
  std::uint32_t trace_rows = 0;
  std::uint32_t trace_digest = 0;
  /// The part's `lead_fetches` only bring L1 to its state. The others are the rows from
  /// `first_row`.
  std::uint32_t first_row = 0;
  std::uint32_t lead_fetches = 0;

  bool operator==(const Chase&) const = default;
};

/// The size of one place of a one-lane chase.
constexpr std::uint64_t place_bytes(const Chase& e) { return volume(e.stride) * e.texel_bytes; }

inline bool is_chase(const Experiment& e) { return e.is<Chase>(); }

/// Texels in one chain. One SM reads them all to warm L2, in under 200 ms at 1 GHz.
inline constexpr std::uint64_t max_chain_texels = std::uint64_t{1} << 24U;

/// The memory that a chase can have on a path that does not go through L1. A kernel may declare
/// 64 KiB of constant memory, and every block that fills an SM needs shared memory of its own.
constexpr std::uint64_t chased_table_bytes(Path path) {
  return has_own_caches(path) ? 64 * kib : 16 * kib;
}

constexpr Level furthest_level(Path path) {
  if (is_uncached(path)) return Level::l1;
  return has_own_caches(path) ? Level::l2 : Level::dram;
}

/// Each throws an InputError that names the cause. `check_chase` checks what must hold on any
/// device, and with that what must hold on `device`, if there is one.
void check_lanes(const Chase& e);
void check_chase(const Chase& e, const Device* device = nullptr);

}  // namespace texprobe
