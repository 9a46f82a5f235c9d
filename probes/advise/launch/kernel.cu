// Checks and times one variant of a real kernel.

#include <map>

#include "probes/advise/launch/loaded.cuh"
#include "probes/advise/watchdog.cuh"
#include "probes/cuda/launch_timer.hpp"

namespace texprobe::advise::launches {

using namespace gpu;

namespace {

/// The baseline runs this often again, to show how its results vary.
constexpr int repeats_of_baseline = 3;

/// Below this, timing a variant in full takes less time than compiling it did.
constexpr double least_impatient_us = 1000;

/// A pass this long is timed three times, and a shorter one nine.
constexpr double long_pass_us = 2000;

/// One launch on the GPU, and what all its variants are held to.
class Trials {
 public:
  Trials(const Builds& builds, Watchdog& watchdog) : data_{builds.launch}, watchdog_{&watchdog} {
    if (builds.survey) check_handles(*builds.survey, builds.launch->file);
    LoadedLaunch::Ready own = data_.prepare(builds.baseline);
    run(own, "the kernel");
    const std::string overrun = data_.overrun_array();
    demand(overrun.empty(), builds.launch->file + ": the kernel writes beyond the end of " +
                                overrun + "; check its shape and its type");
    baseline_ = data_.keep(own);
    for (int i = 0; i < repeats_of_baseline; ++i) {
      run(own, "the kernel");
      variation_ = std::max(variation_, data_.difference_from(own, baseline_));
    }
    if (builds.accumulates || variation_ > 0) return;
    watchdog_->run("the kernel, run on its own results,", [&] { data_.queue(own); });
    repeatable_ = data_.difference_from(own, baseline_) == 0;
  }

  Measurement measure(LaunchTimer& timer, const Builds& builds) {
    Measurement found;
    const Reference* const reference = builds.reference ? &reference_for(builds) : nullptr;
    LoadedLaunch::Ready ready = data_.prepare(builds.own);
    const double first_us = run(ready, "the variant");
    found.readings = {{measured::error.name, data_.difference_from(ready, baseline_)},
                      {measured::variation.name, variation_},
                      {measured::copy_us.name, ready.copy_us},
                      {measured::outputs.name,
                       static_cast<double>(std::ranges::count_if(
                           baseline_, [](const auto& kept) { return kept != nullptr; }))}};
    if (reference != nullptr) {
      found.readings[measured::reference_error.name] =
          data_.difference_from(ready, reference->outcome);
      found.readings[measured::weights_error.name] = reference->weights_error;
    }
    Measurement m = time(timer, ready, first_us > std::max(builds.patience_us, least_impatient_us),
                         first_us > long_pass_us);
    m.readings = found.readings;
    return m;
  }

 private:
  struct Reference {
    Outcome outcome;
    double weights_error = 0;
  };

  /// One pass from the launch's own data. Returns its microseconds, roughly.
  double run(LoadedLaunch::Ready& ready, const std::string& what) {
    data_.restore(ready);
    return watchdog_->run(what, [&] { data_.queue(ready); });
  }

  Measurement time(LaunchTimer& timer, LoadedLaunch::Ready& ready, bool hopeless, bool is_long) {
    if (repeatable_ && !hopeless) {
      const auto launch = [&](std::uint32_t passes) {
        for (std::uint32_t i = 0; i < passes; ++i) data_.queue(ready);
      };
      return timer.time(1, launch, UINT32_MAX, {}, true);
    }
    const std::uint32_t count = is_long ? 3 : timed_launches;
    return timer.time_apart(
        hopeless ? 1 : count, [&] { data_.restore(ready, &baseline_); },
        [&] { data_.queue(ready); });
  }

  void check_handles(const Build& survey, const std::string& file) {
    LoadedLaunch::Ready ready = data_.prepare(survey);
    run(ready, "the kernel");
    const auto* const stray =
        ready.module.variable<unsigned>(survey.compiled->symbols.back().c_str());
    demand(download(stray, 1).front() == 0, file + ": " + unknown_handle);
  }

  const Reference& reference_for(const Builds& builds) {
    const auto known = references_.find(builds.reference->compiled);
    if (known != references_.end()) return known->second;
    LoadedLaunch::Ready precise = data_.prepare(*builds.reference);
    LoadedLaunch::Ready coarse = data_.prepare(*builds.coarse);
    run(precise, "the variant");
    Reference made{data_.keep(precise)};
    run(coarse, "the variant");
    made.weights_error = data_.difference_from(coarse, made.outcome);
    return references_[builds.reference->compiled] = std::move(made);
  }

  LoadedLaunch data_;
  Watchdog* watchdog_;
  Outcome baseline_;
  double variation_ = 0;
  /// A second pass leaves the same results as the first, so passes can run back to back.
  bool repeatable_ = false;
  std::map<std::shared_ptr<const Compiled>, Reference> references_;
};

struct Session {
  Watchdog watchdog;
  std::map<std::shared_ptr<const KernelLaunch>, Trials> launches;
  bool lost = false;
};

}  // namespace

Measurement time_on_gpu(LaunchTimer& timer, const KernelVariant& e) {
  demand(e.builds.launch != nullptr,
         "the experiment lacks its machine code and its data, which a recording does not keep");
  auto& session = timer.kept<Session>();
  if (session.lost) throw GpuLost("a variant faulted, and this process can no longer use the GPU");
  Trials& trials =
      session.launches.try_emplace(e.builds.launch, e.builds, session.watchdog).first->second;
  try {
    return trials.measure(timer, e.builds);
  } catch (const RunError& error) {
    if (e.untouched || cudaDeviceSynchronize() == cudaSuccess) throw;
    session.lost = true;
    Measurement m;
    m.unanswered = error.what();
    m.failed_check = true;
    return m;
  }
}

}  // namespace texprobe::advise::launches
