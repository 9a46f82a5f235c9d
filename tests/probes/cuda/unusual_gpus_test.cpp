// What the CUDA device does with a GPU that is unlike the ones that it has run on.

#include <gmock/gmock.h>

#include "probes/cuda/clock.hpp"
#include "probes/cuda/launcher.hpp"
#include "probes/cuda/properties.hpp"

namespace texprobe::gpu {
namespace {

TEST(an_idle_clock, is_kept_busy_until_it_stops_rising) {
  std::uint64_t busy_ns = 0;
  // It climbs by a step every 50 ms, and never reaches its nominal peak.
  Clock clock{[&](std::uint32_t span_ns) {
                busy_ns += span_ns;
                return ClockReading{
                    std::min(1500U, 300 * static_cast<std::uint32_t>(1 + (busy_ns / 50'000'000)))};
              },
              2100};
  EXPECT_EQ(clock.wake(), 1500);
  EXPECT_LT(busy_ns, 400'000'000);
}

TEST(a_displaced_calibration, is_repeated) {
  int runs = 0;
  Calibration calibration{[&](const void* kernel) {
    Measurement m;
    if (runs++ % 2 == 0) return m;
    m.resident_warps = 1;
    m.window_fetches = 1;
    m.histograms = {{{kernel == double_stand_in_kernel() ? 14 : 10, 1}}};
    return m;
  }};
  EXPECT_EQ(calibration.timer_cycles(), 6);
}

TEST(a_gpu_newer_than_the_toolkit, gets_the_two_carveouts_that_are_known_and_says_that_ptx_ran) {
  cudaDeviceProp future{};
  future.major = 19;
  future.sharedMemPerMultiprocessor = 300 * kib;
  future.reservedSharedMemPerBlock = kib;
  future.maxThreadsPerMultiProcessor = 2048;
  EXPECT_THAT(source_of(gpu_of(future)).carveouts, ::testing::ElementsAre(2 * kib, 300 * kib));
  cudaFuncAttributes kernel{};
  kernel.ptxVersion = kernel.binaryVersion = 75;
  EXPECT_EQ(ptx_used(kernel), "");
  kernel.binaryVersion = 190;
  EXPECT_EQ(ptx_used(kernel), "7.5");
}

TEST(a_list, goes_to_the_gpu_as_stretches) {
  EXPECT_THAT(as_stretches(std::array{9U, 1U, 50U, 40U, 30U, 20U, 10U, 7U}),
              ::testing::ElementsAre(4, 9, 1, 11, 50, 0U - 10, 2, 7));
}

TEST(integrated_memory, has_no_nominal_peak) {
  cudaDeviceProp properties{};
  properties.memoryBusWidth = 256;
  EXPECT_EQ(peak_dram_rate(properties, 5'001'000), 320);
  properties.integrated = 1;
  EXPECT_EQ(peak_dram_rate(properties, 1'300'000), 0);
}

}  // namespace
}  // namespace texprobe::gpu
