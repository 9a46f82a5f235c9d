#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "texprobe/detail/path.hpp"

namespace texprobe::detail {

/// What is known of the curves that one tool writes.
struct CurveFormat {
  /// An imported recording has it as its `Source::device`.
  std::string_view name;
  /// Nothing if the tool's files do not say how it read.
  std::optional<Path> path;
  std::uint32_t texel_bytes = 4;
  /// The most that its way of timing adds to a latency.
  double timer_cycles = 0;
  /// That way, as the end of a sentence on the curve.
  std::string_view timer;
};

/// Two reads of the clock, working out an address and storing the result are a handful of dependent
/// instructions, of 4 to 6 cycles each.
inline constexpr double untrimmed_timer_cycles = 30;

inline constexpr CurveFormat gpu_benches_curve{
    "gpu-benches latency table", Path::global, 8, 0,
    "was timed as one long chain of fetches, which spreads the timer's cost too thinly to count"};
inline constexpr CurveFormat mt4g_curve{
    "MT4G size sweep", std::nullopt, 4, untrimmed_timer_cycles,
    "was timed fetch by fetch, with the timer's cost and a store to shared memory left in"};
inline constexpr CurveFormat plain_curve{"plain curve", std::nullopt, 4, untrimmed_timer_cycles,
                                         "does not say whether its timer's cost was removed"};

constexpr const CurveFormat& curve_format_called(std::string_view name) {
  if (name == gpu_benches_curve.name) return gpu_benches_curve;
  return name == mt4g_curve.name ? mt4g_curve : plain_curve;
}

}  // namespace texprobe::detail
