// The least that a CUDA program can do, and so the floor under any probe's time. With MIB, it then
// takes all of the GPU's memory but that much, and waits to be killed.
// Usage: empty_process [MIB]

#include <cuda_runtime.h>
#include <unistd.h>

#include <cstddef>
#include <iostream>
#include <span>
#include <stdexcept>
#include <string>

namespace {

__global__ void nothing() {}

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

}  // namespace

int main(int argc, char** argv) try {
  nothing<<<1, 1>>>();
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
  if (argc < 2) return 0;
  std::size_t free_bytes = 0;
  std::size_t all_bytes = 0;
  void* taken = nullptr;
  check(cudaMemGetInfo(&free_bytes, &all_bytes));
  check(cudaMalloc(&taken, free_bytes - (std::stoull(std::span{argv, 2}[1]) << 20U)));
  std::cout << "holding\n" << std::flush;
  pause();
  return 0;
} catch (const std::exception& error) {
  std::cerr << "empty_process: " << error.what() << "\n";
  return 1;
}
