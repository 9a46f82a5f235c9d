#include "cuda_device.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <string>

#include "launch_plan.hpp"
#include "launcher.hpp"
#include "properties.hpp"
#include "texprobe/detail/check.hpp"
#include "workloads/workloads.hpp"

namespace texprobe {
namespace gpu {
namespace {

/// Calibration keeps the least of this many dry runs, since interruptions only add time.
constexpr int dry_runs = 3;

/// What the loop costs with one ALU instruction in place of the fetch.
struct DryCost {
  double timed_cycles = HUGE_VAL;
  double untimed_cycles = HUGE_VAL;
};

class CudaDevice final : public Device {
 public:
  CudaDevice(int ordinal, const cudaDeviceProp& properties)
      : ordinal_{ordinal},
        properties_{properties},
        source_{describe(ordinal, properties)},
        launcher_{properties, images_, second_images_},
        bench_{images_, second_images_, static_cast<unsigned>(launcher_.sm_count())} {
    source_.sm_count = static_cast<std::uint32_t>(launcher_.sm_count());
  }

  [[nodiscard]] const Source& source() const override { return source_; }

  [[nodiscard]] Coord max_extent(Path path, std::uint32_t texel_bytes) const override {
    return max_extent_of(path, texel_bytes, ordinal_, properties_);
  }

  std::vector<Measurement> run(std::span<const Experiment> batch) override {
    for (const Experiment& experiment : batch) detail::check(experiment, *this);
    std::vector<Measurement> measurements(batch.size());
    if (std::ranges::any_of(batch, is_chase)) run_chases(batch, measurements);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (!is_chase(batch[i])) measurements[i] = time_workload(bench_, batch[i]);
    }
    return measurements;
  }

 private:
  void run_chases(std::span<const Experiment> batch, std::vector<Measurement>& measurements) {
    for (const LaunchPlan& plan : plan_launches(batch, *this)) {
      std::vector<Experiment> members;
      members.reserve(plan.members.size());
      for (const std::size_t i : plan.members) members.push_back(batch[i]);
      auto results = launcher_.run(
          plan, members, detail::granted_carveout(members.front().carveout_bytes, source_));
      for (std::size_t i = 0; i < results.size(); ++i)
        measurements[plan.members[i]] = std::move(results[i]);
    }
    const std::uint32_t clock_mhz = bench_.watch_clock().mhz;
    // A link of tex1d needs no unpacking, so its dry chain is the stand-in instruction alone.
    const DryCost bare = dry_cost(dry_kernel_for(Path::tex1d));
    const double stand_in_cycles = dry_cost(twice_dry_kernel()).timed_cycles - bare.timed_cycles;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (!is_chase(batch[i])) continue;
      measurements[i].carveout_bytes = detail::granted_carveout(batch[i].carveout_bytes, source_);
      measurements[i].clock_mhz = clock_mhz;
      measurements[i].timer_cycles = bare.timed_cycles - stand_in_cycles;
      const double unpack_cycles =
          dry_cost(dry_kernel_for(batch[i].path)).untimed_cycles - bare.untimed_cycles;
      measurements[i].unpack_cycles = std::round(10 * unpack_cycles) / 10;
    }
  }

  DryCost dry_cost(const void* kernel) {
    const auto [known, is_new] = dry_costs_.try_emplace(kernel);
    DryCost& cost = known->second;
    for (int i = 0; is_new && i < dry_runs; ++i) {
      const Measurement dry = launcher_.run_dry(kernel);
      if (dry.resident_warps == 0) throw RunError("the calibration kernel did not reach its SM");
      cost.timed_cycles =
          std::min<double>(cost.timed_cycles, dry.histograms.front().begin()->first);
      cost.untimed_cycles = std::min(cost.untimed_cycles, dry.window_cycles / dry.window_fetches);
    }
    return cost;
  }

  int ordinal_;
  cudaDeviceProp properties_;
  Source source_;
  Images images_;
  /// For a rival, or for the destination of a copy.
  Images second_images_;
  Launcher launcher_;
  Bench bench_;
  std::map<const void*, DryCost> dry_costs_;
};

/// Creates the context, and turns the ways in which that fails into advice.
void make_current(int ordinal, const cudaDeviceProp& properties) {
  const std::string name = "GPU " + std::to_string(ordinal) + " (" + properties.name + ")";
  cudaError_t status = cudaSetDevice(ordinal);
  cudaFuncAttributes attributes{};
  if (status == cudaSuccess) status = cudaFuncGetAttributes(&attributes, idle_kernel());
  if (status == cudaSuccess) return;
  if (status == cudaErrorDevicesUnavailable) {
    throw NoGpuError(
        name + " is in exclusive use by another process; wait, or pick another with --device");
  }
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction) {
    throw NoGpuError("this build has no machine code for " + name +
                     "; rebuild with -DCMAKE_CUDA_ARCHITECTURES=" +
                     std::to_string(properties.major) + std::to_string(properties.minor));
  }
  throw NoGpuError(name + " could not be opened: " + cudaGetErrorString(status));
}

}  // namespace
}  // namespace gpu

std::vector<Source> list_gpus() {
  std::vector<Source> gpus;
  for (int ordinal = 0, count = gpu::count_gpus(); ordinal < count; ++ordinal) {
    gpus.push_back(gpu::describe(ordinal, gpu::properties_of(ordinal)));
  }
  return gpus;
}

std::unique_ptr<Device> open_gpu(int ordinal) {
  const int count = gpu::count_gpus();
  if (ordinal >= count) {
    throw InputError("--device " + std::to_string(ordinal) + " does not exist; the highest is " +
                     std::to_string(count - 1));
  }
  const cudaDeviceProp properties = gpu::properties_of(ordinal);
  gpu::make_current(ordinal, properties);
  return std::make_unique<gpu::CudaDevice>(ordinal, properties);
}

}  // namespace texprobe
