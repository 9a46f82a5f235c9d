#pragma once

#include <functional>
#include <string>

#include "probes/cuda/kernels.hpp"
#include "probes/cuda/runtime.hpp"

namespace texprobe::gpu {

struct WatchedPass {
  double microseconds = 0;
  /// What the watchdog saw meanwhile.
  ClockReading clock;
};

/// Nothing on the host can stop a kernel that never ends, but a trap in another stops them all.
class Watchdog {
 public:
  /// Runs what `work` queues to its end. Throws RunError, which calls it `what`, if it faults or
  /// has to be stopped.
  WatchedPass run(const std::string& what, const std::function<void()>& work);

 private:
  Owner<cudaStream_t, cudaStreamDestroy> stream_;
  Owner<void*, cudaFreeHost> notice_;
  Event begun_;
  Event ended_;
};

}  // namespace texprobe::gpu
