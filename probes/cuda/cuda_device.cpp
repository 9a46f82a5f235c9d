#include "probes/cuda/cuda_device.hpp"

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "probes/core/experiment/checks.hpp"
#include "probes/cuda/launch_timer.hpp"
#include "probes/cuda/launcher.hpp"
#include "probes/cuda/properties.hpp"

namespace texprobe {
namespace gpu {
namespace {

/// Takes in the results of a batch's launches. The host works on each while the GPU runs the next.
class Harvest {
 public:
  explicit Harvest(std::span<Measurement> measurements) : measurements_{measurements} {}

  /// The measurements of `summary` belong at `places`.
  void add(Launcher::Summary summary, std::vector<std::size_t> places) {
    catch_up();
    summary_ = std::move(summary);
    places_ = std::move(places);
  }

  void catch_up() {
    if (!summary_) return;
    std::vector<Measurement> results = std::exchange(summary_, {})();
    for (std::size_t i = 0; i < results.size(); ++i)
      measurements_[places_[i]] = std::move(results[i]);
  }

  void skip(std::size_t place, std::string cause) {
    measurements_[place].unanswered = std::move(cause);
  }

 private:
  std::span<Measurement> measurements_;
  Launcher::Summary summary_;
  std::vector<std::size_t> places_;
};

class CudaDevice final : public Device {
 public:
  CudaDevice(Source source, const Gpu& gpu, const std::vector<std::uint32_t>& sm_ids)
      : source_{std::move(source)},
        clock_{[this](std::uint32_t span_ns) { return watch_clock(span_ns); },
               source_.peak_clock_mhz},
        launcher_{gpu, sm_ids, images_, second_images_},
        timer_{gpu, clock_, images_, second_images_} {
    source_.sm_count = timer_.gpu.sm_count = static_cast<std::uint32_t>(sm_ids.size());
  }

  [[nodiscard]] const Source& source() const override { return source_; }

  [[nodiscard]] Coord max_extent(Path path, std::uint32_t texel_bytes) const override {
    return timer_.gpu.limits.on(path, texel_bytes);
  }

  [[nodiscard]] bool can_answer(const Experiment& e) const override {
    return e.kernel().can_run == nullptr || e.kernel().can_run(*e);
  }

  std::vector<Measurement> run(std::span<const Experiment> batch) override {
    for (const Experiment& experiment : batch) experiment.check(this);
    std::vector<Measurement> measurements(batch.size());
    if (std::ranges::any_of(batch, is_chase)) {
      const std::uint32_t before_mhz = clock_.wake();
      Harvest harvest{measurements};
      for (const LaunchPlan& plan : plan_launches(batch, *this)) run_chases(plan, batch, harvest);
      harvest.catch_up();
      with_room([&] { calibrate(batch, measurements, before_mhz); });
    }
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (is_chase(batch[i])) continue;
      try {
        with_room([&] { measurements[i] = batch[i].kernel().time(timer_, *batch[i]); });
      } catch (const CannotRun& error) {
        measurements[i].unanswered = error.what();
      }
    }
    // Two readings of a steady clock differ by less than a hundredth.
    for (Measurement& m : measurements)
      if (100 * std::abs(1.0 * m.clock_before_mhz - m.clock_mhz) < m.clock_mhz)
        m.clock_before_mhz = 0;
    return measurements;
  }

 private:
  /// If memory is short for `work`, gives back all that is kept for reuse, and tries once more.
  void with_room(const std::function<void()>& work) {
    try {
      work();
    } catch (const OutOfMemory&) {
      finish();
      images_ = {};
      second_images_ = {};
      launcher_.release_memory();
      timer_.release_memory();
      work();
    }
  }

  /// If memory is short for the members of `plan` side by side, they run one at a time, and if it
  /// is short even so, they are skipped.
  void run_chases(const LaunchPlan& plan, std::span<const Experiment> batch, Harvest& harvest) {
    const auto shortage = launch_chases(plan, batch, harvest);
    if (!shortage) return;
    if (plan.members.size() == 1) {
      harvest.skip(plan.members.front(), *shortage);
      return;
    }
    for (const std::size_t member : plan.members) {
      LaunchPlan alone = plan_launches(batch.subspan(member, 1), *this).front();
      alone.members = {member};
      if (const auto cause = launch_chases(alone, batch, harvest)) harvest.skip(member, *cause);
    }
  }

  /// Returns why they could not run, if they could not.
  std::optional<std::string> launch_chases(const LaunchPlan& plan,
                                           std::span<const Experiment> batch, Harvest& harvest) {
    std::vector<Chase> members;
    members.reserve(plan.members.size());
    for (const std::size_t i : plan.members) members.push_back(batch[i].as<Chase>());
    const std::uint32_t carveout_bytes = granted_carveout(members.front().carveout_bytes, source_);
    try {
      with_room([&] {
        harvest.add(launcher_.run(plan, members, carveout_bytes, [&] { harvest.catch_up(); }),
                    plan.members);
      });
    } catch (const CannotRun& error) {
      return error.what();
    }
    return std::nullopt;
  }

  /// Adds to each chase's measurement what the clock and the loop cost.
  void calibrate(std::span<const Experiment> batch, std::span<Measurement> measurements,
                 std::uint32_t before_mhz) {
    const bool in_l1 = std::ranges::all_of(batch, [](auto& e) { return e->level == Level::l1; });
    const std::uint32_t clock_mhz = in_l1 ? clock_.recent_mhz() : clock_.read().mhz;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (!is_chase(batch[i])) continue;
      measurements[i].carveout_bytes =
          granted_carveout(batch[i].as<Chase>().carveout_bytes, source_);
      measurements[i].clock_mhz = clock_mhz;
      measurements[i].clock_before_mhz = before_mhz;
      measurements[i].timer_cycles = calibration_.timer_cycles();
      measurements[i].unpack_cycles = calibration_.unpack_cycles(batch[i]->path);
    }
  }

  ClockReading watch_clock(std::uint32_t span_ns) {
    auto* const reading = reading_.hold<ClockReading>(1);
    launch({clock_watch_kernel()}, span_ns, reading);
    return download(reading, 1).front();
  }

  Source source_;
  Buffer reading_;
  Clock clock_;
  Images images_;
  /// For a rival, or for the destination of a copy.
  Images second_images_;
  Launcher launcher_;
  LaunchTimer timer_;
  Calibration calibration_{
      [this](const void* kernel) { return launcher_.run_without_fetch(kernel); }};
};

/// Creates the context, and loads one kernel, whose attributes it returns.
cudaFuncAttributes make_current(int ordinal, const cudaDeviceProp& properties) {
  cudaError_t status = cudaSetDevice(ordinal);
  cudaFuncAttributes attributes{};
  if (status == cudaSuccess) status = cudaFuncGetAttributes(&attributes, idle_kernel());
  if (status != cudaSuccess) throw NoGpuError(why_not_opened(status, ordinal, properties));
  return attributes;
}

}  // namespace
}  // namespace gpu

std::vector<Source> list_gpus() {
  std::vector<Source> gpus;
  for (int ordinal = 0, count = gpu::count_gpus(); ordinal < count; ++ordinal)
    gpus.push_back(gpu::describe(ordinal, gpu::properties_of(ordinal)));
  return gpus;
}

std::unique_ptr<Device> open_gpu(int ordinal) {
  const int count = gpu::count_gpus();
  if (ordinal >= count)
    throw InputError("--device " + std::to_string(ordinal) + " does not exist; the highest is " +
                     std::to_string(count - 1));
  const cudaDeviceProp properties = gpu::properties_of(ordinal);
  const cudaFuncAttributes kernel = gpu::make_current(ordinal, properties);
  Source source = gpu::describe(ordinal, properties);
  source.ptx = gpu::ptx_used(kernel);
  Gpu nominal = gpu::gpu_of(properties);
  nominal.limits.linear = gpu::linear_limits_of(ordinal);
  return std::make_unique<gpu::CudaDevice>(source, nominal, gpu::reachable_sms(nominal));
}

}  // namespace texprobe
