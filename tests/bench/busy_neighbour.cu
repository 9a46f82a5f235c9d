// Keeps the GPU busy without a pause until it is killed: the other process of shared_gpu.sh.
// Usage: busy_neighbour [MIB]. Each kernel reads and writes that much memory, by default 512 MiB.

#include <cuda_runtime.h>

#include <cstdint>
#include <iostream>
#include <span>
#include <string>

namespace {

__global__ void churn(float* values, std::uint64_t count) {
  for (std::uint64_t i = (blockIdx.x * blockDim.x) + threadIdx.x; i < count;
       i += std::uint64_t{gridDim.x} * blockDim.x) {
    values[i] += 1;
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::uint64_t bytes = (argc > 1 ? std::stoull(std::span{argv, 2}[1]) : 512) << 20U;
  float* values = nullptr;
  cudaError_t status = cudaMalloc(&values, bytes);
  if (status == cudaSuccess) std::cout << "busy\n" << std::flush;
  while (status == cudaSuccess) {
    churn<<<1024, 256>>>(values, bytes / sizeof(float));
    status = cudaGetLastError();
  }
  std::cerr << "busy_neighbour: " << cudaGetErrorString(status) << "\n";
  return 1;
} catch (const std::exception& error) {
  std::cerr << "busy_neighbour: " << error.what() << "\n";
  return 1;
}
