#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "probes/advise/advise.hpp"
#include "probes/advise/image_data.hpp"
#include "probes/advise/limits/kernel.hpp"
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

/// What a search may try beyond paths, filters, formats, blocks and macros.
enum class Aspect : std::uint8_t { gather, lod0, padding, order };
constexpr auto names_of(Aspect /*tag*/) {
  return named("aspect", "gather", "lod0", "padding", "order");
}

/// The variants are combinations of these with the paths and the filters.
struct Search {
  /// What they share: the pattern or source, the image, and the refill. The filter is `manual` if
  /// the kernel interpolates.
  Variant common;
  /// A pattern needs none.
  std::vector<MacroSet> macro_sets{};
  std::vector<Format> formats{Format::f32, Format::f16};
  /// None leaves them to the search.
  std::vector<Coord> blocks{};
  std::vector<Aspect> aspects = all_of<Aspect>();
  /// For a trace: its rows, whose misses are measured too.
  trace::Texels texels{};
  /// Gives variants their machine code, which only a GPU needs.
  std::function<void(std::span<Variant>)> compile = [](std::span<Variant>) {};
  /// Starts on that for those that come next.
  std::function<void(std::span<const Variant>)> compile_ahead = [](std::span<const Variant>) {};
  std::function<void(std::span<limits::Inquiry<Variant>>)> instrument = [](auto) {};

  [[nodiscard]] bool varies(Aspect aspect) const { return std::ranges::count(aspects, aspect) > 0; }
};

/// Times every path, filter, format and set of macros with the first block, and then goes through
/// the stages of stages.hpp, and asks what limits the winner. It takes the paths of `axes`, or each
/// that suits the image. For a pattern it also measures the locality windows. Throws InputError
/// before anything runs if there is no possible variant.
void measure(Campaign& campaign, Search search, const Axes& axes);

/// The pattern or trace that `request` names, with the rows of a trace in `texels`. The size of
/// `data` stands for a missing `--size`.
Variant read_pattern(const Request& request, const Inputs& inputs,
                     const std::optional<ImageData>& data, trace::Texels& texels);

}  // namespace texprobe::advise
