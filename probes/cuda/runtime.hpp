#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <source_location>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "texprobe/detail/units.hpp"

/// Calls of the CUDA runtime: their errors, the owners of their handles, and the default stream.
namespace texprobe::gpu {

/// One experiment is beyond the GPU, which can still run others.
struct CannotRun : RunError {
  using RunError::RunError;
};

struct OutOfMemory : CannotRun {
  using CannotRun::CannotRun;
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

/// Owns one CUDA handle, and gives it to `Release` at the end.
template <class Handle, auto Release>
class Owner {
 public:
  Owner() = default;

  Owner(Owner&& other) noexcept : handle_{std::exchange(other.handle_, Handle{})} {}
  Owner& operator=(Owner&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Owner() {
    if (handle_ != Handle{}) Release(handle_);
  }

  [[nodiscard]] Handle get() const { return handle_; }
  /// For the CUDA call that creates the handle.
  Handle* put() {
    *this = Owner{};
    return &handle_;
  }

 private:
  Handle handle_{};
};

using Array = Owner<cudaArray_t, cudaFreeArray>;
using Event = Owner<cudaEvent_t, cudaEventDestroy>;
using SurfaceObject = Owner<cudaSurfaceObject_t, cudaDestroySurfaceObject>;
using TextureObject = Owner<cudaTextureObject_t, cudaDestroyTextureObject>;

/// Device memory that grows on demand and is otherwise reused.
class Buffer {
 public:
  /// Room for `count` values. New room is zeroed, and growing loses the old contents.
  template <class T>
  T* hold(std::uint64_t count) {
    const std::uint64_t bytes = count * sizeof(T);
    if (bytes > bytes_) {
      // The driver maps memory in pages of 2 MiB, so asking for less saves nothing.
      const std::uint64_t rounded = (bytes + (2 * mib) - 1) / (2 * mib) * (2 * mib);
      bytes_ = 0;
      void** const memory = memory_.put();
      check(cudaMalloc(memory, rounded), "cudaMalloc of " + format_bytes(rounded));
      check(cudaMemsetAsync(memory_.get(), 0, rounded), "cudaMemsetAsync");
      bytes_ = rounded;
    }
    return static_cast<T*>(memory_.get());
  }

  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

 private:
  Owner<void*, cudaFree> memory_;
  std::uint64_t bytes_ = 0;
};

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

/// Marks this point of the stream in `event`, which is made if need be.
inline void record(Event& event) {
  if (event.get() == nullptr) check(cudaEventCreate(event.put()), "cudaEventCreate");
  check(cudaEventRecord(event.get()), "cudaEventRecord");
}

/// The stream must have passed both.
inline double nanoseconds_between(const Event& first, const Event& second) {
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, first.get(), second.get()), "cudaEventElapsedTime");
  return 1e6 * milliseconds;
}

/// Waits for the stream, and returns the values at `from`.
template <class T>
std::vector<T> download(const T* from, std::size_t count) {
  std::vector<T> values(count);
  copy(values.data(), from, count);
  finish();
  return values;
}

}  // namespace texprobe::gpu
