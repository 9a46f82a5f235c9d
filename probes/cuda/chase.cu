#include <cstdint>
#include <span>

#include "probes/cuda/chase.cuh"
#include "probes/cuda/dispatch.cuh"

namespace texprobe::gpu {
namespace {

__constant__ std::array<Task, max_sm_ids> tasks_by_sm;

template <class Fetch, class Rival = void>
__global__ void chase_kernel(const ChaseArguments arguments) {
  const std::uint32_t thread = (block_rank_on_sm(arguments.arrivals) * blockDim.x) + threadIdx.x;
  const Task& task = tasks_by_sm[sm_id()];
  if (thread / warp_lanes < task.warps) chase<Fetch, Rival>(arguments, task, thread / warp_lanes);
}

template <class Fetch, class Rival = void>
const void* kernel() {
  return address_of_kernel(chase_kernel<Fetch, Rival>);
}

}  // namespace

__device__ const Task& task_of_this_sm() { return tasks_by_sm[sm_id()]; }

const void* chase_kernel_for(const Chase& e) {
  const Path path = e.path;
  if (!goes_through_l1(path)) return table_kernel_for(path);
  if (e.broken_timer)
    return on_path<std::uint32_t>(
        path, [](auto fetch) { return kernel<BrokenTimer<decltype(fetch)>>(); });
  if (e.rival) {
    return on_path<std::uint32_t, is_linear>(path, [other = *e.rival](auto fetch) {
      return on_path<std::uint32_t, is_linear>(
          other, [](auto second) { return kernel<decltype(fetch), decltype(second)>(); });
    });
  }
  const auto alone = [](auto fetch) { return kernel<decltype(fetch)>(); };
  return on_texel(e.texel_bytes, [&](auto texel) { return on_path<decltype(texel)>(path, alone); });
}

const void* stand_in_kernel_for(Path path) {
  if (!goes_through_l1(path)) return kernel<NoFetch<ByOffset<std::uint32_t>>>();
  return on_path<std::uint32_t>(path,
                                [](auto fetch) { return kernel<NoFetch<decltype(fetch)>>(); });
}

const void* double_stand_in_kernel() { return kernel<NoFetchTwice<Tex1d<std::uint32_t>>>(); }

cudaError_t set_tasks(std::span<const Task> by_sm) {
  return cudaMemcpyToSymbolAsync(tasks_by_sm, by_sm.data(), by_sm.size_bytes());
}

}  // namespace texprobe::gpu
