#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "probes/core/experiment/chase.hpp"

/// Cutting a trace into lists that each fit into one run.
namespace texprobe::trace {

/// A trace, and what is known of the L1 that will serve it.
struct PlacedTrace {
  /// The image and the other settings of its lists.
  Chase base;
  /// The place of each row.
  std::span<const std::uint32_t> places;
  Coord sector{1, 1, 1};
  /// The sectors that it takes to renew L1; 0 if that is not known.
  std::size_t lead_sectors = 0;
};

/// Lists that together fetch every row. A short trace is one list, and no part.
std::vector<Chase> whole_trace(const PlacedTrace& trace);

/// Parts of about `rows` in all, one from a random start in each of as many equal shares of the
/// trace. A short trace is one list all the same.
std::vector<Chase> sample_of_trace(const PlacedTrace& trace, std::size_t rows);

}  // namespace texprobe::trace
