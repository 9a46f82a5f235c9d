#pragma once

#include "probes/advise/launch/limits/kernel.hpp"
#include "probes/advise/launch/ranking.hpp"

/// Why a variant of a real kernel takes its time.
namespace texprobe::advise::launches {

inline constexpr Sweep inquiry_sweep{"advise_limit"};

enum class Resource : std::uint8_t { issue, texture, l1, l2, dram, latency };
constexpr auto names_of(Resource /*tag*/) {
  return named("resource", "issue", "texture", "l1", "l2", "dram", "latency");
}

inline constexpr Key<Resource> resource_key{"resource"};
inline constexpr Key<std::uint32_t> line_key{"line"};
inline constexpr Key<std::uint32_t> argument_key{"argument"};

inline constexpr auto advise_limit = variant_time.renamed("advise.limit", "");
inline constexpr auto advise_floor = variant_time.renamed("advise.floor", "us");
inline constexpr KeyedQuantity advise_need{"advise.need", "us",      code_key,   reading_key,
                                           block_key,     order_key, launch_key, resource_key};
inline constexpr KeyedQuantity advise_fetch{"advise.fetch", "cycles",  code_key,
                                            reading_key,    block_key, order_key,
                                            launch_key,     line_key,  argument_key};

/// What one fetch of the source costs a variant when it hits L1.
struct FetchCost {
  Estimate cycles;
  double least_cycles = 0;
  /// What all such fetches of a pass then take, and what they would with each warp at one place.
  double total_us = 0;
  double least_us = 0;
  const Measurement* measurement = nullptr;
};

/// All that the inquiries show of one variant.
struct Explanation {
  /// Its `advise.time`, without any refill.
  Estimate time;
  Estimate limit{};
  /// One `advise.need` for each Resource, in its order.
  Estimates needs{};
  /// The dearest first.
  std::vector<FetchCost> fetches{};
  /// Those that an SM holds, on average.
  double warps = 0;

  [[nodiscard]] const Estimate& need(Resource resource) const {
    return needs[static_cast<std::size_t>(resource)];
  }
};

/// For the variants of `ranking` that were asked about: the user's kernel, and then the winner if
/// it is another.
std::vector<Explanation> explanations_in(const IndexedRecording& recording,
                                         std::span<const Contender> ranking);

/// `advise.floor`: a time that no way of reading can beat.
Estimate floor_of(std::span<const Explanation> explanations);

/// The sentences on their limits, and on what is left to gain.
std::string limits_text(std::span<const Explanation> explanations, bool names_launch);

/// For the terminal and for the report.
Sheet needs_sheet(std::span<const Explanation> explanations);
Chart needs_chart(const Results& results);
Chart fetch_chart(const Results& results);

}  // namespace texprobe::advise::launches
