#pragma once

#include "probes/advise/build.hpp"
#include "probes/advise/device/arguments.hpp"
#include "probes/advise/kernel.hpp"
#include "probes/advise/module.cuh"
#include "probes/cuda/launch_timer.hpp"

namespace texprobe::advise {

/// The image that a pattern's variant is timed on, for other code than the variant's own to read.
class LoadedPattern {
 public:
  LoadedPattern(gpu::LaunchTimer& timer, const Variant& e);

  /// These do what `launches::Trials` does for a real kernel.
  [[nodiscard]] gpu::ReadyKernel prepare(const Build& build) const;
  double run(gpu::ReadyKernel& ready, const std::string& what) const;
  static Measurement time_apart(gpu::LaunchTimer& timer, gpu::ReadyKernel& ready,
                                std::uint32_t count) {
    return timer.time_apart(count, [] {}, [&] { ready.queue(); });
  }

 private:
  gpu::LaunchTimer* timer_;
  const Variant* variant_;
  VariantArguments arguments_{};
};

}  // namespace texprobe::advise
