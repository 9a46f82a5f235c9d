// Checks and times one variant of a real kernel.

#include "probes/advise/launch/trials.cuh"

namespace texprobe::advise::launches {

using namespace gpu;

namespace {

/// The baseline runs this often again, to show how its results vary.
constexpr int repeats_of_baseline = 3;

/// Below this, timing a variant in full takes less time than compiling it did.
constexpr double least_impatient_us = 1000;

/// A pass this long is timed three times, and a shorter one nine.
constexpr double long_pass_us = 2000;

struct Session {
  Watchdog watchdog;
  std::map<std::shared_ptr<const KernelLaunch>, Trials> launches;
  bool lost = false;
};

}  // namespace

Trials::Trials(const KernelVariant& e, Watchdog& watchdog)
    : data_{e.builds.launch}, watchdog_{&watchdog} {
  const Builds& builds = e.builds;
  if (builds.survey) check_handles(*builds.survey, builds.launch->file);
  LoadedLaunch::Ready own = data_.prepare(builds.baseline);
  try {
    run(own, "the kernel");
  } catch (const RunError& error) {
    throw RunError(builds.launch->file + ": " + error.what() +
                   "; check that each array is as large as the kernel expects");
  }
  const std::string overrun = data_.overrun_array();
  demand(overrun.empty(), builds.launch->file + ": the kernel writes beyond the end of " + overrun +
                              "; check its shape and its type");
  baseline_ = data_.keep(own);
  for (int i = 0; i < repeats_of_baseline; ++i) {
    run(own, "the kernel");
    variation_ = std::max(variation_, data_.difference_from(own, baseline_));
  }
  // With atomics, a second pass on its own results might overrun a list.
  if (e.has_atomics || variation_ > 0) return;
  watchdog_->run("the kernel, run on its own results,", [&] { own.queue(); });
  repeatable_ = data_.difference_from(own, baseline_) == 0;
}

Measurement Trials::measure(LaunchTimer& timer, const Builds& builds) {
  const Reference* const reference = builds.reference ? &reference_for(builds) : nullptr;
  LoadedLaunch::Ready ready = data_.prepare(builds.own);
  const double first_us = run(ready, "the variant");
  const auto outputs = std::ranges::count_if(baseline_, [](auto& kept) { return kept != nullptr; });
  decltype(Measurement::readings) readings{
      {measured::error.name, data_.difference_from(ready, baseline_)},
      {measured::variation.name, variation_},
      {measured::copy_us.name, ready.copy_us},
      {measured::outputs.name, static_cast<double>(outputs)}};
  if (reference != nullptr) {
    readings[measured::reference_error.name] = data_.difference_from(ready, reference->outcome);
    readings[measured::weights_error.name] = reference->weights_error;
  }
  Measurement m;
  if (first_us > std::max(builds.patience_us, least_impatient_us))
    m = time_apart(timer, ready, 1);
  else if (repeatable_)
    m = timer.time_calls(1, [&] { ready.queue(); }, Repeats::few);
  else
    m = time_apart(timer, ready, first_us > long_pass_us ? 3 : timed_launches);
  m.readings = readings;
  return m;
}

double Trials::run(LoadedLaunch::Ready& ready, const std::string& what) {
  data_.restore(ready);
  return watchdog_->run(what, [&] { ready.queue(); }).microseconds;
}

Measurement Trials::time_apart(LaunchTimer& timer, LoadedLaunch::Ready& ready,
                               std::uint32_t count) {
  const auto restore = [&] {
    if (!repeatable_) data_.restore(ready, &baseline_);
  };
  return timer.time_apart(count, restore, [&] { ready.queue(); });
}

void Trials::check_handles(const Build& survey, const std::string& file) {
  LoadedLaunch::Ready ready = data_.prepare(survey);
  run(ready, "the kernel");
  const auto* const stray =
      ready.module.variable<unsigned>(survey.compiled->symbols.back().c_str());
  demand(download(stray, 1).front() == 0, file + ": " + unknown_handle);
}

const Trials::Reference& Trials::reference_for(const Builds& builds) {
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

Measurement with_trials(LaunchTimer& timer, const KernelVariant& e, bool bearable,
                        const std::function<Measurement(Trials&)>& measure) {
  demand(e.builds.launch != nullptr,
         "the experiment lacks its machine code and its data, which a recording does not keep");
  auto& session = timer.kept<Session>();
  if (session.lost) throw GpuLost("a variant faulted, and this process can no longer use the GPU");
  Trials& trials = session.launches.try_emplace(e.builds.launch, e, session.watchdog).first->second;
  try {
    return measure(trials);
  } catch (const RunError& error) {
    if (!bearable || cudaDeviceSynchronize() == cudaSuccess) throw;
    session.lost = true;
    Measurement m;
    m.unanswered = error.what();
    m.failed_check = true;
    return m;
  }
}

Measurement time_on_gpu(LaunchTimer& timer, const KernelVariant& e) {
  return with_trials(timer, e, !e.untouched,
                     [&](Trials& trials) { return trials.measure(timer, e.builds); });
}

}  // namespace texprobe::advise::launches
