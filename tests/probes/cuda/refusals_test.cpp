#include "probes/cuda/properties.hpp"

#include <gmock/gmock.h>

namespace texprobe::gpu {
namespace {

using ::testing::ContainsRegex;

TEST(no_usable_gpu, each_cause_has_its_own_message_and_remedy) {
  EXPECT_THAT(why_no_gpu(cudaErrorInsufficientDriver, 0),
              ContainsRegex("no NVIDIA driver.*install one"));
  EXPECT_THAT(why_no_gpu(cudaErrorInsufficientDriver, 11080),
              ContainsRegex("supports CUDA 11.8 .*update the driver"));
  EXPECT_THAT(why_no_gpu(cudaErrorNoDevice, 0),
              ContainsRegex("no GPU is visible.*CUDA_VISIBLE_DEVICES"));
  cudaDeviceProp pascal{};
  pascal.major = 6;
  pascal.minor = 1;
  EXPECT_THAT(why_not_opened(cudaErrorNoKernelImageForDevice, 0, pascal),
              ContainsRegex("no machine code.*CUDA 12 and -DCMAKE_CUDA_ARCHITECTURES=61"));
  EXPECT_THAT(why_not_opened(cudaErrorDevicesUnavailable, 2, pascal),
              ContainsRegex("GPU 2 .* exclusive use.*--device"));
  EXPECT_THAT(why_not_opened(cudaErrorMemoryAllocation, 0, pascal),
              ContainsRegex("too little free memory.*--device"));
}

}  // namespace
}  // namespace texprobe::gpu
