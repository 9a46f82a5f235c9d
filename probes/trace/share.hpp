#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "probes/core/estimate/runs.hpp"

/// From the parts of a long trace to a share of the whole.
namespace texprobe::trace {

/// A part's lead ends with this many of the rows before it, which show whether L1 has settled.
inline constexpr std::uint32_t settling_rows = 4096;

/// A lead over more sectors would leave too little of a run for its part.
inline constexpr std::size_t most_lead_sectors = 65'536;

/// The sectors that a lead must fetch to renew the L1 of `subject`. Nothing if its capacity or its
/// sector is unknown, or if they are over `most_lead_sectors`.
std::optional<std::size_t> lead_sectors(const IndexedRecording& recording, const Subject& subject);

/// A sample cuts `rows` into `count` equal shares, and has a part that starts in each.
inline std::size_t start_of_share(std::size_t share, std::size_t count, std::size_t rows) {
  return static_cast<std::size_t>(std::uint64_t{share} * rows / count);
}

/// Numbers the boxes of `shape` in an image of `extent`.
inline std::uint64_t box_of(const Coord& texel, const Coord& shape, const Coord& extent) {
  std::uint64_t number = 0;
  for (std::size_t axis = texel.size(); axis-- > 0;)
    number = (number * extent[axis]) + (texel[axis] / shape[axis]);
  return number;
}

/// One run of a trace, with a score from -1 to 1 for each of its fetches, such as 1 for a miss.
struct ScoredPart {
  const Chase* experiment = nullptr;
  std::vector<std::int8_t> scores;
};

struct TraceMean {
  double value = 0;
  /// How far the whole trace's mean may lie from it, because of the leads and the rows left out.
  double below = 0;
  double above = 0;
  /// The rows that were scored.
  std::uint64_t rows = 0;
};

/// The mean score of the trace's rows. Nothing unless the `parts` hold them all, or are a sample.
std::optional<TraceMean> mean_over_trace(std::vector<ScoredPart> parts);

}  // namespace texprobe::trace
