#include <gtest/gtest.h>

#include <memory>

#include "model_runs.hpp"
#include "probes/characterize/characterize.hpp"
#include "probes/core/probe.hpp"
#include "probes/cuda/cuda_device.hpp"

namespace texprobe::testing {
namespace {

class gpu : public ::testing::Test {
 protected:
  void SetUp() override {
    try {
      device_ = open_gpu(0);
    } catch (const NoGpuError& error) {
      GTEST_SKIP() << error.what();
    }
  }
  Device& device() { return *device_; }

 private:
  std::unique_ptr<Device> device_;
};

TEST_F(gpu, passes_the_selftest) {
  int checks = 0;
  selftest(device(), true, [&](const CheckResult& result) {
    EXPECT_EQ(result.outcome, CheckResult::Outcome::passed) << result.claim << ": " << result.fault;
    ++checks;
  });
  EXPECT_GT(checks, 0);
}

TEST_F(gpu, a_trace_misses_once_in_each_sector_that_fits) {
  trace::Texels texels{{}, {256, 1, 1}};
  for (std::uint32_t i = 0; i < 500; ++i)
    texels.rows.push_back({i < 100 ? i * i % 16 * 16 : i % 16 * 16, 0, 0});
  const Recording recording = record(device(), texels, on(all_of<Path>()));
  for (const Path path : all_of<Path>())
    EXPECT_EQ(ok_number(estimate_of(recording, "l1.miss_share", {key::path(path)})), 0.032);
}

TEST_F(gpu, a_miss_brings_in_the_32_bytes_that_nvidia_documents) {
  EXPECT_EQ(ok_shape(estimate_of(record(device(), "sector", on({Path::tex1d})), "l1.sector")),
            (Coord{8, 1, 1}));
}

}  // namespace
}  // namespace texprobe::testing
