#pragma once

#include "probes/core/probe.hpp"

namespace texprobe::trace {

inline constexpr Sweep trace_sweep{"trace"};

/// A stretch of a trace that is too long for one run.
inline constexpr Sweep trace_part_sweep{"trace_part"};

inline constexpr Key<std::uint32_t> period_key{"period"};
inline constexpr Key<std::uint32_t> padding_key{"padding"};
inline constexpr KeyedQuantity l1_miss_share{"l1.miss_share", "share", key::carveout};
inline constexpr auto l1_conflict_share = l1_miss_share.renamed("l1.conflict_share", "share");
inline constexpr KeyedQuantity l1_padded_miss_share{
    "l1.padded_miss_share", "share", key::carveout, key::axis, period_key, padding_key};

/// A trace has set conflicts worth naming, and worth curing, from this share of its fetches on.
inline constexpr double notable_conflicts = 0.1;

/// The user's texels in order, and the image that holds them.
struct Texels {
  std::vector<Coord> rows;
  Coord extent{1, 1, 1};
  /// The sample that stands for a very long trace has this many rows. A smaller one has so few
  /// parts that its interval says little.
  std::size_t sampled_rows = std::size_t{1} << 17U;
  /// Where they may differ from what the user meant.
  std::vector<std::string> doubts{};
};

/// The nearest texel of each row of `trace`.
Texels texels_in(const Trace& trace);

void measure(Campaign& campaign, const Axes& axes, const Texels& given);

/// One fetch of a user's trace.
struct ListedFetch {
  std::size_t run = 0;
  std::size_t number = 0;
  /// As its path sees it, so a linear path has only x.
  Coord texel{};
  /// Without the timer's cost.
  double cycles = 0;
  /// If hits can be told from misses.
  std::optional<bool> missed;
};

/// Those of every quiet run of a trace or of a part of one, numbered as the trace's rows.
std::vector<ListedFetch> traced_fetches(const Recording& recording);

/// Names the set conflicts of a trace, where they matter, and what padding does to them.
std::string conflicts_sentence(const Findings& findings);

}  // namespace texprobe::trace
