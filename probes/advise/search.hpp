#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "probes/advise/advise.hpp"
#include "probes/trace/trace.hpp"

/// The search for the fastest way to feed a kernel.
namespace texprobe::advise {

/// One value for each of a source's macros, as "A=1 B=2", and the threads that go with them.
struct MacroSet {
  std::string defines;
  Coord grid{};
  /// What the macros divide each side of the grid by.
  Coord items{1, 1, 1};
};

/// The variants are every combination of these with the paths and the filters.
struct Search {
  /// What they share: the pattern or source, the image, and the refill. The filter is `manual` if
  /// the kernel interpolates.
  Variant common;
  /// A pattern needs none.
  std::vector<MacroSet> macro_sets{};
  std::vector<Format> formats{Format::f32, Format::f16};
  /// None leaves them to the search.
  std::vector<Coord> blocks{};
  /// For a trace: its rows, whose misses are measured too.
  trace::Texels texels{};
  /// Gives variants their machine code, which only a GPU needs.
  std::function<void(std::span<Variant>)> compile = [](std::span<Variant>) {};
};

/// Times every variant with the first block, and the promising ones with the others. It takes the
/// paths of `axes`, or each that suits the image. For a pattern it also measures the locality
/// windows. Throws InputError before anything runs if there is no possible variant.
void measure(Campaign& campaign, Search search, const Axes& axes);

/// The pattern or trace that `request` names, with the rows of a trace in `texels`.
Variant read_pattern(const Request& request, const Inputs& inputs, trace::Texels& texels);

}  // namespace texprobe::advise
