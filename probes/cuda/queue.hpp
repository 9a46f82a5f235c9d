#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <vector>

#include "owners.hpp"
#include "status.hpp"

/// Work for the default stream.
namespace texprobe::gpu {

template <class T>
void copy(T* to, const T* from, std::size_t count) {
  check(cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault), "cudaMemcpyAsync");
}

template <class T>
T* zeroed(Buffer& buffer, std::size_t count) {
  T* const memory = buffer.hold<T>(count);
  check(cudaMemsetAsync(memory, 0, count * sizeof(T)), "cudaMemsetAsync");
  return memory;
}

inline void finish() {
  check(cudaGetLastError(), "a kernel launch");
  check(cudaStreamSynchronize(nullptr), "a kernel");
}

/// Waits for the stream, and returns the values at `from`.
template <class T>
std::vector<T> download(const T* from, std::size_t count) {
  std::vector<T> values(count);
  copy(values.data(), from, count);
  finish();
  return values;
}

/// This also loads the kernel, which would otherwise happen between warming L2 and using it.
inline void prefer_carveout(const void* kernel, int percent) {
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout, percent),
        "cudaFuncSetAttribute");
}

/// Launches a kernel whose one parameter is `arguments`.
template <class Arguments>
void launch(const void* kernel, dim3 grid, dim3 block, Arguments arguments,
            std::size_t shared_bytes = 0) {
  void* first = static_cast<void*>(&arguments);
  check(cudaLaunchKernel(kernel, grid, block, &first, shared_bytes, nullptr), "cudaLaunchKernel");
}

}  // namespace texprobe::gpu
