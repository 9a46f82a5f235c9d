#pragma once

#include <cstdint>
#include <vector>

#include "runs.hpp"
#include "texprobe/analysis.hpp"
#include "texprobe/experiment.hpp"
#include "texprobe/source.hpp"

namespace texprobe::studies {

using analysis::Subject;

/// Among `Axes::warps`: as many as an SM of the device holds.
inline constexpr std::uint32_t most_warps = UINT32_MAX;

/// A distance along x, as the user gave it.
struct Stride {
  std::uint64_t amount = 0;
  bool in_bytes = false;

  /// Throws InputError if it is not a whole number of texels.
  [[nodiscard]] std::uint32_t texels(std::uint32_t texel_bytes) const;

  bool operator==(const Stride&) const = default;
};

/// What `probe bandwidth` does with the data. `mixed` reads by texture and by global loads at once.
enum class Transfer : std::uint8_t { read, write, copy, mixed };

/// The values that a study sweeps. Where a list is empty, the study chooses.
struct Axes {
  std::vector<Path> paths;
  std::vector<std::uint32_t> texel_bytes;
  std::vector<std::uint64_t> footprints;
  std::vector<Stride> strides;
  std::vector<Walk> walks;
  std::vector<std::uint32_t> spreads;
  std::vector<Axis> axes;
  std::vector<std::uint32_t> warps;
  std::vector<Level> levels;
  std::vector<std::uint32_t> carveouts;
  /// Where the spread study looks for the edge of the locality window.
  double tolerance = AnalysisOptions{}.tolerance;
  /// Part of a characterization, which trades the far ends of sweeps for time and file size.
  bool compact = false;
  /// The latency study then times as a careless program would.
  bool broken_timer = false;

  /// For the whole-GPU probes.
  std::vector<Transfer> transfers;
  std::vector<std::uint32_t> lanes;
  std::vector<std::uint32_t> offsets;
  std::vector<Filter> filters;
  std::vector<Order> orders;
  std::vector<Binding> bindings;
  std::vector<std::uint32_t> objects;

  bool operator==(const Axes&) const = default;
};

template <class T>
std::vector<T> or_else(const std::vector<T>& chosen, const std::vector<T>& fallback) {
  return chosen.empty() ? fallback : chosen;
}

/// Each of the paths of `axes`, or else of `usual_paths`, with each texel size.
std::vector<Subject> subjects_of(const Axes& axes, const std::vector<Path>& usual_paths,
                                 const std::vector<std::uint32_t>& usual_texel_bytes = {
                                     link_bytes});

/// The warps of `axes`, or else those of `usual_warps` that an SM of `source` holds.
std::vector<std::uint32_t> warps_of(const Axes& axes, std::vector<std::uint32_t> usual_warps,
                                    const Source& source);

/// The distinct carve-outs that `source` grants for those of `axes`; its smallest if none is named.
std::vector<std::uint32_t> carveouts_of(const Axes& axes, const Source& source);

}  // namespace texprobe::studies

template <>
struct texprobe::Names<texprobe::studies::Transfer> {
  static constexpr auto noun = "transfer";
  static constexpr std::array values{"read", "write", "copy", "mixed"};
};
