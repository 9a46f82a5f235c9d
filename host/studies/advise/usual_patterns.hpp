#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "checks.hpp"

/// The access patterns that `advise` brings along, and a user's trace as one of them.
namespace texprobe::studies {

/// How the rows of a trace are dealt out. With `warp`, 32 successive rows are the lanes of one
/// fetch, and a warp's fetches follow each other. With `thread`, a thread's reads follow each
/// other.
enum class Mapping : std::uint8_t { warp, thread };

/// The list for `w`, whose extent holds all `rows`. The last row is repeated to fill the last warp.
CoordinateList list_from_rows(const Workload& w, std::span<const std::array<double, 3>> rows,
                              Mapping mapping);

/// For each texel of `w`, a thread with `w.reads` random neighbours within `w.reach`, wrapping
/// round. Throws InputError if that is too many.
CoordinateList neighbour_list(const Workload& w, std::uint64_t seed);

/// Walks some of the warps of `e`'s blocks on the host, and fills in `warp_span` and, if the
/// `sector` of its path is known, `warp_sectors`.
void describe_warps(WholeGpu& e, const std::optional<Coord>& sector);

/// An option of `advise` that sets a field of some `patterns`.
struct PatternOption {
  const char* name;
  const char* help;
  std::uint32_t Workload::* field;
  std::uint32_t most;
  std::vector<Kernel> patterns;
};

std::vector<PatternOption> pattern_options();

/// The pattern `kernel` at its usual size. One that interpolates has the filter `manual`. A gather
/// or a trace still needs its list.
Workload usual_pattern(Kernel kernel);

}  // namespace texprobe::studies

template <>
struct texprobe::Names<texprobe::studies::Mapping> {
  static constexpr auto noun = "mapping";
  static constexpr std::array values{"warp", "thread"};
};
