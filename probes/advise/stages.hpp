#pragma once

#include <functional>
#include <span>
#include <vector>

#include "probes/advise/search.hpp"
#include "probes/advise/variants_found.hpp"

/// The later stages of a search. All combinations would be thousands, so each stage changes one
/// thing, in the variants that could then win.
///
/// A *way* is a path, a filter, a call, a format and a set of macros, and it enters a stage with
/// its fastest variant so far. A *family* is the ways that favour the same warps: plain loads,
/// textures, textures with lod0, gathers, shared memory and constant memory.
namespace texprobe::advise {

struct Stage {
  /// What it tries in place of a variant; nothing if it does not apply to it.
  std::function<std::vector<Variant>(const Variant&)> changes;
  /// A way enters if it is within this factor of the fastest that is as accurate.
  double reach;
  /// The same for the best ways of a family, since a change may help one family alone.
  double family_reach;
  /// The time after which only the leaders enter, and only those within `late_reach`. It is worked
  /// out from the recorded passes, so that a replay takes the same course.
  double seconds;
  double late_reach;
  /// Whether a way that could not be timed enters, as its block may be too large for its registers.
  bool retries = false;
};

/// In their order: lod0, the other blocks, padded rows, and the other orders of threads.
std::vector<Stage> stages_of(const Search& search);

/// What `stage` tries after the variants `found` so far.
std::vector<Variant> variants_in(const Stage& stage, std::span<const Trial> found);

}  // namespace texprobe::advise
