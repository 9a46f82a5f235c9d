#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <string>

#include "probes/core/experiment/gpu.hpp"

/// What the driver says about a GPU, or about the lack of one.
namespace texprobe::gpu {

/// The number of visible GPUs. Throws NoGpuError, with the cause and the remedy, if there is none.
int count_gpus();

cudaDeviceProp properties_of(int ordinal);

/// It asks the driver nothing more, so `limits.linear` is left as it is on most GPUs.
Gpu gpu_of(const cudaDeviceProp& properties);

/// The longest texture over linear memory, for each size of texel.
std::array<std::uint32_t, 5> linear_limits_of(int ordinal);

/// In GB/s, or 0 for memory that is shared with the CPU, whose clock and bus the driver misstates.
std::uint32_t peak_dram_rate(const cudaDeviceProp& properties, int memory_clock_khz);

Source describe(int ordinal, const cudaDeviceProp& properties);

/// "7.5" if the driver compiled a kernel from PTX for that compute capability, and else nothing.
std::string ptx_used(const cudaFuncAttributes& kernel);

/// "13.0" for 13000.
std::string version_text(int version);

/// `status` is that of `cudaGetDeviceCount`, which found no GPU. `driver_version` is the newest
/// CUDA that the driver supports, or 0 if there is no driver.
std::string why_no_gpu(cudaError_t status, int driver_version);

/// `status` is that of the first use of the GPU.
std::string why_not_opened(cudaError_t status, int ordinal, const cudaDeviceProp& properties);

}  // namespace texprobe::gpu
