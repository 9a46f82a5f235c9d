#pragma once

#include <compare>
#include <string>
#include <vector>

#include "analysis/quantities.hpp"
#include "analysis/warp/lane_orders.hpp"
#include "analysis/warp/trials.hpp"
#include "probes/core/experiment/texel_formats.hpp"
#include "probes/core/experiment/whole_gpu.hpp"

namespace texprobe::warp {

/// A way to read memory. Each has a rule of its own.
struct Way {
  Subject subject;
  Filter filter = Filter::point;
  Call call = Call::plain;

  auto operator<=>(const Way&) const = default;
};

/// The axes along which its filter reads two texels. Layers are never mixed.
constexpr std::size_t filtered_axes(const Way& way) {
  if (way.filter != Filter::linear) return 0;
  return memory_of(way.subject.path) == Memory::deep_array ? 3 : 2;
}

inline constexpr SettingOf<Call> call_setting{
    {"call", "call", "plain is tex2D or its kin, and lod0 is tex2DLod with a level of 0"}};

/// Each warp of a trace has an estimate of its own, and a recording keeps the trace up to three
/// times.
inline constexpr std::uint32_t most_warps = 16384;

/// One run has this many of them. At the highest costs these take some 50 ms on one SM.
inline constexpr std::uint32_t most_traced_warps = 256;

/// Times placings one by one. For each, 32 warps on one SM all fetch it over and over.
///
/// From L2, every fetch moves the whole placing by a random multiple of `step`, within an image of
/// `footprint_bytes`.
struct Placings : WholeGpu {
  static const Kernel& kernel();

  Filter filter = Filter::point;
  Call call = Call::plain;
  Coord step{1, 1, 1};

  /// As in a Trial, whose `texels` are `listed`. If there is a list and no `lane_bit`, it has each
  /// lane's texel in a user's trace, from warp `first` on, and `count` is the warps of the whole
  /// trace.
  std::uint32_t lane_bit = 0;
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  std::string listed{};
  /// For a trace through a filter: each lane's `Spot::beyond`, with x in the lowest byte.
  std::string fractions{};

  /// A trace may be tried with a LaneOrder, or with `padding` of the extent's width left unread.
  std::uint32_t bit_order = 0;
  Sorting sorting = Sorting::none;
  std::uint32_t padding = 0;

  bool operator==(const Placings&) const = default;
};

/// The name of its reading: the share of its cost within which 19 of 20 simulated costs are right.
inline constexpr auto error_reading = "cost_error";

inline Way way_of(const Placings& e) { return {{e.path, e.texel_bytes}, e.filter, e.call}; }
inline bool is_trace(const Placings& e) { return e.lane_bit == 0 && !e.listed.empty(); }

/// Lists `warps`, whose texels lie in the extent of `e`.
void list_trace(Placings& e, std::span<const Placing> warps);

/// The warps of a trace in the user's image, with their lanes in the order of `e`.
std::vector<Placing> traced_warps(const Placings& e);

/// `placing` as `path` sees it. A linear one has the rows of `extent` end to end.
Placing as_read_by(Placing placing, Path path, const Coord& extent);

/// All that `e` times, as its path sees them.
std::vector<Placing> placings_in(const Placings& e);

void validate(const Placings& e);
UserInput input_of(const Placings& e);
gpu::Launch launch_for(const Placings& e, const Gpu& gpu);
Measurement time_on_gpu(gpu::LaunchTimer& timer, const Placings& e);

}  // namespace texprobe::warp
