#include <cstdint>
#include <optional>
#include <span>

#include "chase.cuh"
#include "fetch.cuh"
#include "kernels.hpp"

namespace texprobe::gpu {
namespace {

__constant__ std::array<Task, max_sm_ids> tasks_by_sm;

template <class Fetch, class Rival = void>
__global__ void chase_kernel(const ChaseArguments arguments) {
  const std::uint32_t thread = (take_seat(arguments.seating) * blockDim.x) + threadIdx.x;
  const Task& task = tasks_by_sm[sm_id()];
  if (thread / warp_lanes < task.warps) chase<Fetch, Rival>(arguments, task, thread / warp_lanes);
}

template <class Fetch, class Rival = void>
const void* kernel() {
  return reinterpret_cast<const void*>(&chase_kernel<Fetch, Rival>);
}

/// Calls `pick` with a value of the fetch type that reads texels of type T on `path`.
template <class T, class Pick>
const void* on_linear_path(Path path, Pick pick) {
  if (path == Path::global) return pick(Global<T>{});
  return path == Path::ldg ? pick(Ldg<T>{}) : pick(Tex1d<T>{});
}

template <class T, class Pick>
const void* on_path(Path path, Pick pick) {
  switch (path) {
    case Path::pitch2d:
    case Path::array2d: return pick(Tex2d<T>{});
    case Path::array3d: return pick(Tex3d<T>{});
    case Path::layered: return pick(Layered<T>{});
    case Path::surface: return pick(Surface<T>{});
    default: return on_linear_path<T>(path, pick);
  }
}

}  // namespace

const void* chase_kernel_for(Path path, std::uint32_t texel_bytes, std::optional<Path> rival) {
  if (rival) {
    return on_linear_path<std::uint32_t>(path, [other = *rival](auto fetch) {
      return on_linear_path<std::uint32_t>(
          other, [](auto second) { return kernel<decltype(fetch), decltype(second)>(); });
    });
  }
  const auto alone = [](auto fetch) { return kernel<decltype(fetch)>(); };
  switch (texel_bytes) {
    case 1: return on_path<std::uint8_t>(path, alone);
    case 2: return on_path<std::uint16_t>(path, alone);
    case 4: return on_path<std::uint32_t>(path, alone);
    case 8: return on_path<uint2>(path, alone);
    default: return on_path<uint4>(path, alone);
  }
}

const void* dry_kernel_for(Path path) {
  return on_path<std::uint32_t>(path, [](auto fetch) { return kernel<Dry<decltype(fetch)>>(); });
}

const void* twice_dry_kernel() { return kernel<DryTwice<Tex1d<std::uint32_t>>>(); }

cudaError_t set_tasks(std::span<const Task> by_sm) {
  return cudaMemcpyToSymbolAsync(tasks_by_sm, by_sm.data(), by_sm.size_bytes());
}

}  // namespace texprobe::gpu
