// Plans every launch for each profile, and holds it to the toolkit's occupancy calculator, with the
// registers and shared memory that the compiled kernels really take.

#include <cuda_occupancy.h>
#include <gmock/gmock.h>

#include <cstdio>
#include <regex>

#include "host/devices/model/model_device.hpp"
#include "host/devices/profiles.hpp"
#include "probes/advise/patterns.hpp"
#include "probes/characterize/characterize.hpp"
#include "probes/core/probe.hpp"
#include "probes/cuda/launcher.hpp"
#include "probes/cuda/properties.hpp"

namespace {

std::map<const void*, std::string>& kernel_names() {
  static std::map<const void*, std::string> names;
  return names;
}

}  // namespace

// Each kernel tells the runtime its name before `main`, and the linker sends that call here.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" void __wrap___cudaRegisterFunction(void** /*module*/, const char* kernel, char* name) {
  kernel_names()[kernel] = name;
}

namespace texprobe::gpu {
namespace {

struct Usage {
  int registers = 0;
  std::size_t shared_bytes = 0;
};

/// By architecture, and then by kernel.
using Usages = std::map<std::uint32_t, std::map<std::string, Usage>>;

Usages read_usages() {
  // NOLINTNEXTLINE(bugprone-command-processor,cert-env33-c)
  FILE* const output = popen("'" TEXPROBE_CUOBJDUMP "' -res-usage '" TEXPROBE_KERNELS "'", "r");
  const std::unique_ptr<FILE, int (*)(FILE*)> pipe{output, pclose};
  const std::regex numbers{R"(REG:(\d+).*SHARED:(\d+))"};
  Usages usages;
  std::uint32_t architecture = 0;
  std::string kernel;
  for (std::array<char, 2048> buffer{};
       pipe && fgets(buffer.data(), buffer.size(), output) != nullptr;) {
    const std::string line = buffer.data();
    if (line.starts_with("arch = sm_"))
      architecture = static_cast<std::uint32_t>(std::stoi(line.substr(10)));
    if (line.starts_with(" Function ")) kernel = line.substr(10, line.rfind(':') - 10);
    if (std::smatch match; std::regex_search(line, match, numbers))
      usages[architecture][kernel] = {std::stoi(match[1]), std::stoul(match[2])};
  }
  return usages;
}

/// That of the code that `gpu` would run, or else of the oldest that the build has.
Usage usage_on(const Gpu& gpu, const void* kernel) {
  static const Usages usages = read_usages();
  auto code = usages.upper_bound(gpu.sm.number);
  if (code != usages.begin()) --code;
  return code->second.at(kernel_names().at(kernel));
}

cudaDeviceProp properties_like(const Gpu& gpu) {
  cudaDeviceProp p{};
  p.major = static_cast<int>(gpu.sm.number / 10);
  p.minor = static_cast<int>(gpu.sm.number % 10);
  p.maxThreadsPerBlock = max_block_threads;
  p.maxThreadsPerMultiProcessor = static_cast<int>(gpu.sm.threads);
  p.regsPerBlock = p.regsPerMultiprocessor = 65536;
  p.warpSize = warp_lanes;
  p.sharedMemPerBlock = 48 * kib;
  p.sharedMemPerMultiprocessor = gpu.sm.shared_bytes;
  p.sharedMemPerBlockOptin = gpu.sm.shared_bytes - gpu.sm.reserved_bytes;
  p.reservedSharedMemPerBlock = gpu.sm.reserved_bytes;
  p.multiProcessorCount = static_cast<int>(gpu.sm_count);
  return p;
}

/// The blocks of `plan` that one SM holds at once.
std::uint32_t blocks_held(const Launch& plan, const Gpu& gpu) {
  const Usage usage = usage_on(gpu, plan.kernel);
  cudaFuncAttributes compiled{};
  compiled.maxThreadsPerBlock = max_block_threads;
  compiled.numRegs = usage.registers;
  compiled.sharedSizeBytes = usage.shared_bytes;
  compiled.maxDynamicSharedSizeBytes = 48 * kib;
  const cudaOccDeviceProp device{properties_like(gpu)};
  const cudaOccFuncAttributes attributes{compiled};
  cudaOccDeviceState state;
  state.carveoutConfig = plan.carveout_percent.value_or(SHAREDMEM_CARVEOUT_DEFAULT);
  cudaOccResult result{};
  EXPECT_EQ(cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &attributes, &state,
                                                    static_cast<int>(volume(plan.block)),
                                                    plan.shared_bytes),
            CUDA_OCC_SUCCESS);
  return static_cast<std::uint32_t>(result.activeBlocksPerMultiprocessor);
}

/// The model of a GPU, which also plans the launches that the real one would make.
class Planner final : public Device {
 public:
  explicit Planner(const Profile& profile)
      : gpu_{profile.gpu}, model_{open_model(parse_model("gpu=" + std::string{profile.key}))} {}

  [[nodiscard]] const Source& source() const override { return model_->source(); }
  [[nodiscard]] Coord max_extent(Path path, std::uint32_t texel_bytes) const override {
    return model_->max_extent(path, texel_bytes);
  }
  std::vector<Measurement> run(std::span<const Experiment> batch) override {
    for (const LaunchPlan& plan : plan_launches(batch, *this)) check_chases(plan, batch);
    for (const Experiment& e : batch) {
      if (is_chase(e)) continue;
      if (e.kernel().plan != nullptr) check_launch(e.kernel().plan(*e, gpu_));
      check_image({e->path, e->texel_bytes, extent_on_path(static_cast<const WholeGpu&>(*e))});
    }
    return model_->run(batch);
  }

  std::set<const void*> kernels;

 private:
  void check_launch(const Launch& plan) {
    kernels.insert(plan.kernel);
    EXPECT_GE(blocks_held(plan, gpu_), plan.resident_blocks) << kernel_names().at(plan.kernel);
    EXPECT_LE(std::max(plan.grid[1], plan.grid[2]), 65535);
  }

  void check_image(const ImageShape& image) const {
    const Coord limit = max_extent(image.path, image.texel_bytes);
    for (std::size_t axis = 0; axis < limit.size(); ++axis)
      EXPECT_LE(image.extent[axis], limit[axis]);
    EXPECT_LE(2 * image.bytes(), gpu_.memory_bytes);
  }

  void check_chases(const LaunchPlan& plan, std::span<const Experiment> batch) {
    std::vector<Chase> members;
    members.reserve(plan.members.size());
    for (const std::size_t i : plan.members) members.push_back(batch[i].as<Chase>());
    const std::uint32_t carveout = granted_carveout(members.front().carveout_bytes, source());
    const auto [lay, prepare_l2, reset_l1, chase] = plan_chases(members, carveout, gpu_);
    for (const Launch& each : {lay, prepare_l2, reset_l1, chase}) check_launch(each);
    check_image(plan.image);
    if (!chase.carveout_percent) return;
    const cudaOccDeviceProp device{properties_like(gpu_)};
    cudaOccDeviceState state;
    state.carveoutConfig = *chase.carveout_percent;
    std::size_t granted = 0;
    cudaOccSMemPerMultiprocessor(&granted, &device, &state);
    EXPECT_EQ(granted, carveout);
  }

  Gpu gpu_;
  std::unique_ptr<Device> model_;
};

class launch_plans : public ::testing::Test {
 protected:
  void SetUp() override {
    if (std::string{TEXPROBE_CUOBJDUMP}.ends_with("NOTFOUND"))
      GTEST_SKIP() << "cuobjdump was not found";
  }
};

TEST_F(launch_plans, of_characterize_fit_every_profile) {
  for (const Profile& profile : all_profiles()) {
    SCOPED_TRACE(profile.key);
    Planner planner{profile};
    Recording recording;
    recording.source = planner.source();
    Campaign campaign{planner, recording};
    characterize(campaign, {});
    EXPECT_GT(planner.kernels.size(), 140);
    if (HasFailure()) return;
  }
}

TEST_F(launch_plans, that_ask_for_more_than_an_sm_holds_are_noticed) {
  Launch idle = filling(idle_kernel(), gpu_called("p100"));
  idle.shared_bytes = 40 * kib;
  EXPECT_LT(blocks_held(idle, gpu_called("p100")), idle.resident_blocks);
  EXPECT_EQ(blocks_held(on_each_sm(idle_kernel(), gpu_called("t4"), 32, 32), gpu_called("t4")), 16);
}

TEST_F(launch_plans, rest_on_profiles_that_agree_with_the_toolkit) {
  for (const auto& [key, gpu] : all_profiles()) {
    EXPECT_EQ(gpu_of(properties_like(gpu)).sm.carveouts, gpu.sm.carveouts) << key;
    EXPECT_EQ(blocks_held(on_each_sm(idle_kernel(), gpu, 1, 32), gpu), gpu.sm.blocks) << key;
  }
}

}  // namespace
}  // namespace texprobe::gpu
