#pragma once

#include <chrono>
#include <cstdint>
#include <functional>

#include "probes/cuda/kernels.hpp"

namespace texprobe::gpu {

/// The SM's clock, which a desktop or a laptop slows down while the GPU is idle.
class Clock {
 public:
  /// `watch` keeps the GPU busy for a span of nanoseconds, and reads the clock over it.
  Clock(std::function<ClockReading(std::uint32_t)> watch, std::uint32_t peak_mhz)
      : watch_{std::move(watch)}, awake_mhz_{peak_mhz} {}

  /// The rate before a measurement. After a pause, it keeps the GPU busy until that stops rising.
  std::uint32_t wake();

  /// Watches it for at least `span_ns`.
  ClockReading read(std::uint32_t span_ns = 0);

  /// The same for a launch of `span_ns`. It spends less time if such a watch has just found the GPU
  /// free, and the launch is too short for other processes to stretch it every time.
  ClockReading read_after_launch(std::uint32_t span_ns);

  /// A rate that is a few milliseconds old at most, for measurements that do not depend on it.
  std::uint32_t recent_mhz();

 private:
  std::function<ClockReading(std::uint32_t)> watch_;
  /// The nominal peak, until a waking has shown what this GPU reaches.
  std::uint32_t awake_mhz_;
  std::uint32_t last_mhz_ = 0;
  std::chrono::steady_clock::time_point read_at_;
  std::chrono::steady_clock::time_point found_free_at_;
};

}  // namespace texprobe::gpu
