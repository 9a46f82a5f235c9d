#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "probes/advise/kernel.hpp"

/// The access patterns that `advise` brings along, and a user's trace as one of them.
namespace texprobe::advise {

/// How the rows of a trace are dealt out. With `warp`, 32 successive rows are the lanes of one
/// fetch, and a warp's fetches follow each other. With `thread`, a thread's reads follow each
/// other.
enum class Mapping : std::uint8_t { warp, thread };
constexpr auto names_of(Mapping /*tag*/) { return named("mapping", "warp", "thread"); }

/// Gives `w`, whose extent holds all `rows`, their list. The last row is repeated to fill the last
/// warp.
void add_list_of_rows(Variant& w, std::span<const std::array<double, 3>> rows, Mapping mapping);

/// For each texel of `w`, a thread with `w.reads` random neighbours within `w.reach`, wrapping
/// round. Throws InputError if that is too many.
void add_list_of_neighbours(Variant& w, std::uint64_t seed);

/// Walks some of the warps of `e`'s blocks on the host, and fills in `warp_span` and, if the
/// `sector` of its path is known, `warp_sectors`.
void describe_warps(Variant& e, const std::optional<Coord>& sector);

/// Those that need no file.
std::vector<Pattern> built_in_patterns();

/// An option of `advise` that sets a field of some `patterns`.
struct PatternOption {
  const char* name;
  const char* help;
  std::uint32_t Variant::* field;
  std::uint32_t most;
  std::vector<Pattern> patterns;
};

std::vector<PatternOption> pattern_options();

/// The pattern `kernel` at its usual size. One that interpolates has the filter `manual`. A gather
/// or a trace still needs its list.
Variant usual_pattern(Pattern kernel);

}  // namespace texprobe::advise
