#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <utility>

#include "status.hpp"
#include "texprobe/units.hpp"

namespace texprobe::gpu {

/// Owns one CUDA handle, and gives it to `Release` at the end.
template <class Handle, auto Release>
class Owner {
 public:
  Owner() = default;
  Owner(const Owner&) = delete;
  Owner& operator=(const Owner&) = delete;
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

}  // namespace texprobe::gpu
