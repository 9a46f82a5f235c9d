#pragma once

#include <functional>
#include <string>

#include "probes/cuda/runtime.hpp"

namespace texprobe::gpu {

/// Nothing on the host can stop a kernel that never ends, but a trap in another stops them all.
class Watchdog {
 public:
  /// Runs what `work` queues to its end. Throws RunError, which calls it `what`, if it faults or
  /// has to be stopped. Returns the microseconds that it took.
  double run(const std::string& what, const std::function<void()>& work);

 private:
  Owner<cudaStream_t, cudaStreamDestroy> stream_;
  Owner<void*, cudaFreeHost> stage_;
  Event begun_;
  Event ended_;
};

}  // namespace texprobe::gpu
