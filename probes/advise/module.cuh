#pragma once

#include <bit>
#include <string>
#include <vector>

#include "probes/cuda/driver.hpp"
#include "texprobe/detail/path.hpp"

namespace texprobe::gpu {

inline void unload(CUmodule module) {
  // After a fault there is nothing left to unload.
  if (cudaDeviceSynchronize() == cudaSuccess)
    call_driver<decltype(cuModuleUnload)>("cuModuleUnload", module);
}

/// Machine code that NVRTC made. The runtime can load that only from CUDA 12.8 on, so the driver is
/// called instead.
class Module {
 public:
  explicit Module(const std::string& code) {
    call_driver<decltype(cuModuleLoadData)>("cuModuleLoadData", module_.put(), code.data());
  }

  [[nodiscard]] CUfunction kernel(const char* name) const {
    CUfunction function = nullptr;
    call_driver<decltype(cuModuleGetFunction)>("cuModuleGetFunction", &function, module_.get(),
                                               name);
    return function;
  }

  template <class T>
  [[nodiscard]] T* variable(const char* name) const {
    CUdeviceptr address = 0;
    call_driver<decltype(cuModuleGetGlobal)>("cuModuleGetGlobal_v2", &address, nullptr,
                                             module_.get(), name);
    return std::bit_cast<T*>(address);
  }

 private:
  Owner<CUmodule, unload> module_;
};

/// The bytes of a kernel's argument.
template <class T>
std::string argument_from(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

inline void queue_kernel(CUfunction kernel, const Coord& grid, const Coord& block,
                         unsigned shared_bytes, void** arguments) {
  call_driver<decltype(cuLaunchKernel)>("cuLaunchKernel", kernel, grid[0], grid[1], grid[2],
                                        block[0], block[1], block[2], shared_bytes, nullptr,
                                        arguments, nullptr);
}

/// A kernel with its arguments.
struct ReadyKernel {
  Module module;
  CUfunction function = nullptr;
  Coord grid{};
  Coord block{};
  unsigned shared_bytes = 0;
  std::vector<std::string> arguments{};

  void queue() {
    std::vector<void*> places;
    places.reserve(arguments.size());
    for (std::string& bytes : arguments) places.push_back(bytes.data());
    queue_kernel(function, grid, block, shared_bytes, places.data());
  }
};

/// Throws CannotRun if the registers of `kernel` do not allow `block`.
inline void check_block(CUfunction kernel, const Coord& block) {
  int most_threads = 0;
  call_driver<decltype(cuFuncGetAttribute)>("cuFuncGetAttribute", &most_threads,
                                            CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, kernel);
  if (std::cmp_greater(volume(block), most_threads))
    throw CannotRun("its registers or its __launch_bounds__ allow blocks of at most " +
                    std::to_string(most_threads) + " threads");
}

}  // namespace texprobe::gpu
