#pragma once

#include <cuda.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "texprobe/detail/capture_files.cuh"

/// What a pointer or a handle refers to, and how its bytes get from the GPU into a file.
namespace texprobe::detail::capturing {

inline void check(cudaError_t status, const std::string& action) {
  demand(status == cudaSuccess, action + " failed: " + cudaGetErrorString(status));
}

/// A function of the driver, which the runtime finds, so that a program needs no -lcuda.
/// Questions whose answer may be no go to the driver, since a failed call of the runtime would
/// replace the error that the program's next cudaGetLastError() should see.
template <class Function>
Function* driver_function(const char* name) {
  void* function = nullptr;
#if CUDART_VERSION >= 12050
  check(cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableDefault), name);
#else
  check(cudaGetDriverEntryPoint(name, &function, cudaEnableDefault), name);
#endif
  demand(function != nullptr, std::string{"the driver lacks "} + name);
  return reinterpret_cast<Function*>(function);
}

/// The driver looks only at a handle's low 32 bits, and would take 0x100000001 for handle 1.
inline bool may_be_handle(std::uint64_t word) { return word != 0 && word <= UINT32_MAX; }

inline bool is_texture(std::uint64_t word) {
  static auto* const query =
      driver_function<decltype(cuTexObjectGetResourceDesc)>("cuTexObjectGetResourceDesc");
  CUDA_RESOURCE_DESC resource{};
  return may_be_handle(word) && query(&resource, word) == CUDA_SUCCESS;
}

inline bool is_surface(std::uint64_t word) {
  static auto* const query =
      driver_function<decltype(cuSurfObjectGetResourceDesc)>("cuSurfObjectGetResourceDesc");
  CUDA_RESOURCE_DESC resource{};
  return may_be_handle(word) && query(&resource, word) == CUDA_SUCCESS;
}

inline bool has_resource_view(cudaTextureObject_t texture) {
  static auto* const query =
      driver_function<decltype(cuTexObjectGetResourceViewDesc)>("cuTexObjectGetResourceViewDesc");
  CUDA_RESOURCE_VIEW_DESC view{};
  return query(&view, texture) == CUDA_SUCCESS && view.format != CU_RES_VIEW_FORMAT_NONE;
}

struct Allocation {
  CUdeviceptr start = 0;
  std::size_t bytes = 0;
};

/// Nothing, if CUDA neither allocated nor registered the memory at `address`.
inline std::optional<Allocation> allocation_at(std::uint64_t address) {
  static auto* const query =
      driver_function<decltype(cuMemGetAddressRange)>("cuMemGetAddressRange");
  Allocation found;
  if (address == 0 || query(&found.start, &found.bytes, address) != CUDA_SUCCESS ||
      address - found.start >= found.bytes)
    return std::nullopt;
  return found;
}

/// Enough for a copy to run at full speed, and little beside a host's memory.
constexpr std::size_t piece_bytes = std::size_t{16} << 20U;

/// Writes `rows` rows of `row_bytes` each, which `copy(host, first_row, row_count)` fetches.
template <class Copy>
void write_rows(std::ostream& out, std::size_t row_bytes, std::size_t rows, const Copy& copy) {
  const std::size_t rows_at_once = std::clamp<std::size_t>(piece_bytes / row_bytes, 1, rows);
  std::vector<char> piece(rows_at_once * row_bytes);
  for (std::size_t row = 0; row < rows && out.good(); row += rows_at_once) {
    const std::size_t count = std::min(rows_at_once, rows - row);
    check(copy(piece.data(), row, count), "copying from the GPU");
    out.write(piece.data(), static_cast<std::streamsize>(count * row_bytes));
  }
}

inline void write_linear(std::ostream& out, const void* start, std::size_t bytes) {
  write_rows(out, 1, bytes, [&](char* host, std::size_t first, std::size_t count) {
    return cudaMemcpy(host, static_cast<const char*>(start) + first, count, cudaMemcpyDefault);
  });
}

/// The whole allocation as a `.npy` file with one axis, of bytes if `type` does not divide it.
inline Contents contents_of(Allocation allocation, NumberType type) {
  if (allocation.bytes % type.bytes != 0) type = {};
  return [=](std::ostream& out) {
    out << npy_header(type, {allocation.bytes / type.bytes});
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver gives addresses as integers.
    write_linear(out, reinterpret_cast<const void*>(allocation.start), allocation.bytes);
  };
}

}  // namespace texprobe::detail::capturing
