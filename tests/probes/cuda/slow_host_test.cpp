// A host that takes a millisecond over each launch, as one under WSL2 or on a battery may.

#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include <thread>

#include "model_runs.hpp"
#include "probes/cuda/cuda_device.hpp"

// The linker sends the launches here.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
cudaError_t __real_cudaLaunchKernel(const void*, dim3, dim3, void**, size_t, cudaStream_t);
cudaError_t __wrap_cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                    size_t shared_bytes, cudaStream_t stream) {
  std::this_thread::sleep_for(std::chrono::milliseconds{1});
  return __real_cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace texprobe::testing {
namespace {

TEST(a_slow_host, puts_no_pause_between_warming_l2_and_the_chase) {
  try {
    const Recording recording = record(*open_gpu(0), "latency", on({Path::tex1d}));
    EXPECT_EQ(estimate_of(recording, "l2.latency").status, Status::ok);
  } catch (const NoGpuError& error) {
    GTEST_SKIP() << error.what();
  }
}

}  // namespace
}  // namespace texprobe::testing
