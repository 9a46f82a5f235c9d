#pragma once

#include <map>

#include "probes/advise/launch/loaded.cuh"
#include "probes/advise/watchdog.cuh"
#include "probes/cuda/launch_timer.hpp"

namespace texprobe::advise::launches {

/// One launch on the GPU, and what all its variants are held to.
class Trials {
 public:
  /// Runs the baseline. Throws InputError if that shows the launch to be wrong.
  Trials(const KernelVariant& e, gpu::Watchdog& watchdog);

  /// Checks and times `builds.own`.
  Measurement measure(gpu::LaunchTimer& timer, const Builds& builds);

  /// One pass from the launch's own data. Returns its microseconds, roughly.
  double run(LoadedLaunch::Ready& ready, const std::string& what);

  /// Times `count` passes one by one, each on the launch's own data.
  Measurement time_apart(gpu::LaunchTimer& timer, LoadedLaunch::Ready& ready, std::uint32_t count);

  /// `build`, on the launch's own data.
  LoadedLaunch::Ready prepare(const Build& build) {
    LoadedLaunch::Ready ready = data_.prepare(build);
    data_.restore(ready);
    return ready;
  }

 private:
  struct Reference {
    Outcome outcome;
    double weights_error = 0;
  };

  void check_handles(const Build& survey, const std::string& file);
  const Reference& reference_for(const Builds& builds);

  LoadedLaunch data_;
  gpu::Watchdog* watchdog_;
  Outcome baseline_;
  double variation_ = 0;
  /// A second pass leaves the same results as the first, so passes can run back to back.
  bool repeatable_ = false;
  std::map<std::shared_ptr<const Compiled>, Reference> references_;
};

/// What `measure` gives for the launch of `e`, which `timer` keeps. If it faults and that is
/// `bearable`, the Measurement says so, and the next call throws GpuLost.
Measurement with_trials(gpu::LaunchTimer& timer, const KernelVariant& e, bool bearable,
                        const std::function<Measurement(Trials&)>& measure);

}  // namespace texprobe::advise::launches
