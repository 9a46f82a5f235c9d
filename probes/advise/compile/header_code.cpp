// The threads' positions, and the header that `--emit` writes.

#include <fmt/format.h>

#include "probes/advise/compile/image_code.hpp"

namespace texprobe::advise {
namespace {

constexpr auto copy_to_shared =
    R"(  const int own = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  for (int i = own; i < {}; i += blockDim.x * blockDim.y * blockDim.z)
    block_copy()[i] = image.texels[i];
  __syncthreads();
)";

constexpr auto header_outline = R"(// Written by `texprobe advise`, for {name}.
// It compiles with nvcc as C++17 or later. With a `pattern` that returns a float:
//
//   __global__ void kernel(advised::Image image, float* results) {{
//     uint3 thread;
//     if (!advised::start_thread(image, thread)) return;
//     results[advised::number_of(thread)] = pattern(thread, image);
//   }}
//
//   advised::Storage storage;
//   storage.create();      // once; it returns a cudaError_t, as fill does
//   storage.fill(texels);  // whenever the image changes
//   kernel<<<advised::grid, advised::block>>>(storage.image, results);

#pragma once

{includes}#include <cuda_runtime.h>

namespace advised {{

{image}{threads}
/// The launch that was timed.
constexpr dim3 block{{{block}}};
constexpr dim3 grid{{{grid}}};
{storage}
}}  // namespace advised
{macros})";

std::string sides_code(const Coord& sides) {
  return fmt::format("{}, {}, {}", sides[0], sides[1], sides[2]);
}

}  // namespace

std::string thread_code(const Variant& e) {
  const bool copies = e.path == Path::shared;
  return fmt::format(
      R"(
/// The threads in all.
constexpr uint3 threads{{{}}};

/// This decides which positions share a warp{}.
__device__ inline uint3 position_in_block() {{
{}}}

/// Every thread calls this first. It gives the thread's position in the whole grid, and returns
/// whether that lies within `threads`.
__device__ inline bool start_thread(const Image&{}, uint3& thread) {{
{}  const uint3 within = position_in_block();
  thread = make_uint3(blockIdx.x * blockDim.x + within.x, blockIdx.y * blockDim.y + within.y,
                      blockIdx.z * blockDim.z + within.z);
  return thread.x < threads.x && thread.y < threads.y && thread.z < threads.z;
}}

/// A position's number in row order.
__device__ inline unsigned number_of(uint3 thread) {{
  return (thread.z * threads.y + thread.y) * threads.x + thread.x;
}}
)",
      sides_code(e.grid),
      e.order == ThreadOrder::rows ? "" : ", and holds only for " + layout_text(layout_of(e)),
      position_code(layout_of(e)), copies ? " image" : "",
      copies ? fmt::format(copy_to_shared, stored_texels(e)) : "");
}

std::string header_code(const Variant& e, const std::string& name) {
  Coord blocks{};
  for (std::size_t axis = 0; axis < blocks.size(); ++axis)
    blocks[axis] = (e.grid[axis] + e.block[axis] - 1) / e.block[axis];
  std::string macros;
  for (const std::string& macro : split(e.defines, " "))
    if (!macro.empty()) macros += "#define " + joined(split(macro, "="), {}, " ") + "\n";
  if (!macros.empty()) macros.insert(0, "\n// Include this header before the kernel's source.\n");
  const auto is_half = [](Format format) { return traits_of(format).channel == Channel::f16; };
  return fmt::format(
      header_outline, fmt::arg("name", name),
      fmt::arg("includes",
               is_half(e.format) || is_half(e.baseline_format) ? "#include <cuda_fp16.h>\n" : ""),
      fmt::arg("image", image_code(e)), fmt::arg("threads", thread_code(e)),
      fmt::arg("block", sides_code(e.block)), fmt::arg("grid", sides_code(blocks)),
      fmt::arg("storage", storage_code(e)), fmt::arg("macros", macros));
}

}  // namespace texprobe::advise
