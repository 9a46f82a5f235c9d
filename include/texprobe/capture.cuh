#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <exception>
#include <filesystem>
#include <iostream>
#include <string>
#include <utility>

#include "texprobe/detail/capture_launch.cuh"

/// Saves one launch of a kernel, with its data, for `texprobe advise --launch`. It needs nvcc and
/// C++17, and links with nothing but the CUDA runtime.
///
///     texprobe::capture("launch", grid, block, volume, out, 128);
///     render<<<grid, block>>>(volume, out, 128);
namespace texprobe {

/// Adds a `__constant__` or `__device__` variable to a capture. `name` is its name in the kernel's
/// source, with any namespace.
template <class T>
detail::capturing::Constant<T> constant(std::string name, const T& variable) {
  return {std::move(name), std::addressof(variable)};
}

/// Adds the launch's dynamic shared memory to a capture.
inline detail::capturing::SharedBytes shared_bytes(std::size_t count) { return {count}; }

/// Waits for the device, and writes `folder`/launch.json with the data beside it. Call it just
/// before the launch, since it saves the memory as it is now.
///
/// `arguments` are the kernel's, in its order and with its types: nothing converts 1 to a float
/// here. `constant` and `shared_bytes` may stand anywhere among them. A pointer brings the whole
/// allocation that it lies in, and a struct brings those of its pointers and its textures. An
/// `unsigned long long` that equals a live handle is taken for that texture or surface.
///
/// It replaces an earlier capture in `folder`, and no other file. If it fails, it says why on the
/// standard error stream and returns false, and the program goes on.
template <class... Arguments>
bool capture(const std::filesystem::path& folder, dim3 grid, dim3 block,
             const Arguments&... arguments) {
  const bool had_error = cudaPeekAtLastError() != cudaSuccess;
  try {
    detail::capturing::check(cudaDeviceSynchronize(), "waiting for the GPU's earlier work");
    detail::capturing::Launch launch;
    (launch.add(arguments), ...);
    launch.write(folder, grid, block);
    return true;
  } catch (const std::exception& fault) {
    std::cerr << "texprobe::capture did not write " << folder << ": " << fault.what() << '\n';
    // The program should not find an error that is this function's own.
    if (!had_error) static_cast<void>(cudaGetLastError());
    return false;
  }
}

}  // namespace texprobe
