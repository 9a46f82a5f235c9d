#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "texprobe/detail/path.hpp"
#include "texprobe/source.hpp"

namespace texprobe {

/// What is known of the curves that one tool writes.
struct CurveTraits {
  /// What readers are shown in place of a device.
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

constexpr CurveTraits traits_of(CurveFormat format) {
  switch (format) {
    case CurveFormat::gpu_benches:
      return {"gpu-benches latency table", Path::global, 8, 0,
              "was timed as one long chain of fetches, which spreads the timer's cost too thinly "
              "to count"};
    case CurveFormat::mt4g:
      return {
          "MT4G size sweep", std::nullopt, 4, untrimmed_timer_cycles,
          "was timed fetch by fetch, with the timer's cost and a store to shared memory left in"};
    case CurveFormat::plain: break;
  }
  return {"plain curve", std::nullopt, 4, untrimmed_timer_cycles,
          "does not say whether its timer's cost was removed"};
}

}  // namespace texprobe
