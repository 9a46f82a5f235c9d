#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "study.hpp"

/// The search for the fastest way to feed a kernel.
namespace texprobe::studies {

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
  Workload common;
  /// A pattern needs none.
  std::vector<MacroSet> macro_sets{};
  std::vector<Format> formats{Format::f32, Format::f16};
  /// None leaves them to the search.
  std::vector<Coord> blocks{};
  /// Gives variants their machine code, which only a GPU needs.
  std::function<void(std::span<WholeGpu>)> compile = [](std::span<WholeGpu>) {};
};

/// Times every variant with the first block, and the promising ones with the others. It takes the
/// paths of `axes`, or each that suits the image. For a pattern it also measures the locality
/// windows. Throws InputError before anything runs if there is no possible variant.
void advise(Campaign& campaign, Search search, const Axes& axes);

}  // namespace texprobe::studies
