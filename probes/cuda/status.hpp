#pragma once

#include <cuda_runtime_api.h>

#include <source_location>
#include <string>
#include <string_view>

#include "texprobe/error.hpp"

namespace texprobe::gpu {

/// The one failure after which the GPU can still be used.
struct OutOfMemory : RunError {
  using RunError::RunError;
};

/// Throws RunError, naming `call` and its place, unless `status` is success.
inline void check(cudaError_t status, std::string_view call,
                  std::source_location place = std::source_location::current()) {
  if (status == cudaSuccess) return;
  if (status == cudaErrorMemoryAllocation) {
    // Reading the error clears it, or the next check of a launch would find it.
    static_cast<void>(cudaGetLastError());
    throw OutOfMemory("the GPU had too little free memory for " + std::string{call});
  }
  const std::string_view file = place.file_name();
  throw RunError(std::string{call} + " failed at " + std::string{file.substr(file.rfind('/') + 1)} +
                 ":" + std::to_string(place.line()) + ": " + cudaGetErrorString(status));
}

}  // namespace texprobe::gpu
