#pragma once

#include <cuda.h>
#include <dlfcn.h>

#include <bit>

#include "probes/cuda/runtime.hpp"

/// The few things that only the driver's own interface offers.
namespace texprobe::gpu {

template <class Function, class... T>
cudaError_t try_driver(const char* name, T... arguments) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  return static_cast<cudaError_t>(reinterpret_cast<Function*>(dlsym(driver, name))(arguments...));
}

template <class Function, class... T>
void call_driver(const char* name, T... arguments) {
  check(try_driver<Function>(name, arguments...), name);
}

/// Device memory at the same address in every process. The high bits of an address decide which
/// set a line starts from, and so the order in which a full L1 gives its lines up.
class FixedMemory {
 public:
  explicit FixedMemory(std::uint64_t bytes);
  FixedMemory(const FixedMemory&) = delete;
  FixedMemory& operator=(const FixedMemory&) = delete;
  ~FixedMemory();

  [[nodiscard]] char* get() const { return std::bit_cast<char*>(address_); }
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

 private:
  std::uint64_t bytes_;
  CUdeviceptr address_ = 0;
};

}  // namespace texprobe::gpu
