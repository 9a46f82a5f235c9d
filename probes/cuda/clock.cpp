#include "probes/cuda/clock.hpp"

#include <algorithm>

namespace texprobe::gpu {
namespace {

/// Counted from one tick of the timer to another, the first gives the clock's rate to 0.1%. Several
/// time slices are enough to see one end.
constexpr std::uint32_t least_watch_ns = 50'000;
constexpr std::uint32_t most_watch_ns = 10'000'000;

/// A governor looks at the load every few tens of milliseconds. Waking takes a second at most.
constexpr std::chrono::milliseconds idle_after{50};
constexpr int steady_watches = 15;
constexpr int most_watches = 100;

constexpr std::chrono::milliseconds recently{10};

/// A time slice is at least twice as long as this.
constexpr std::uint32_t short_launch_ns = 1'000'000;

constexpr double same_rate = 0.98;

}  // namespace

std::uint32_t Clock::wake() {
  if (last_mhz_ > 0 && std::chrono::steady_clock::now() - read_at_ < idle_after) return last_mhz_;
  std::uint32_t reached = read().mhz;
  for (int watches = 0, steady = 0; last_mhz_ < same_rate * awake_mhz_; ++watches) {
    const bool rose = same_rate * read(most_watch_ns).mhz > reached;
    if (rose) reached = last_mhz_;
    steady = rose ? 0 : steady + 1;
    if (steady == steady_watches || watches == most_watches) awake_mhz_ = last_mhz_;
  }
  return last_mhz_;
}

ClockReading Clock::read_after_launch(std::uint32_t span_ns) {
  if (span_ns < short_launch_ns && std::chrono::steady_clock::now() - found_free_at_ < recently)
    return read();
  const ClockReading reading = read(span_ns);
  if (!reading.was_interrupted()) found_free_at_ = read_at_;
  return reading;
}

std::uint32_t Clock::recent_mhz() {
  return std::chrono::steady_clock::now() - read_at_ < recently ? last_mhz_ : read().mhz;
}

ClockReading Clock::read(std::uint32_t span_ns) {
  const ClockReading reading = watch_(std::clamp(span_ns, least_watch_ns, most_watch_ns));
  last_mhz_ = reading.mhz;
  read_at_ = std::chrono::steady_clock::now();
  return reading;
}

}  // namespace texprobe::gpu
