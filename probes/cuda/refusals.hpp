#pragma once

#include <cuda_runtime_api.h>

#include <string>

/// Why there is no usable GPU, and what to do about it.
namespace texprobe::gpu {

/// "13.0" for 13000.
std::string version_text(int version);

/// `status` is that of `cudaGetDeviceCount`, which found no GPU. `driver_version` is the newest
/// CUDA that the driver supports, or 0 if there is no driver.
std::string why_no_gpu(cudaError_t status, int driver_version);

/// `status` is that of the first use of the GPU.
std::string why_not_opened(cudaError_t status, int ordinal, const cudaDeviceProp& properties);

}  // namespace texprobe::gpu
