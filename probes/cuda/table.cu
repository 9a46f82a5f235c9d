// The chase through constant and shared memory. Its table takes all the constant memory that one
// source file can have, so it cannot share a file with the other chases.

#include "probes/core/experiment/checks.hpp"
#include "probes/cuda/chase.cuh"
#include "probes/cuda/dispatch.cuh"

namespace texprobe::gpu {
namespace {

__constant__ std::array<std::uint32_t, chased_table_bytes(Path::constant) / link_bytes>
    constant_links;
extern __shared__ std::uint32_t shared_links[];  // NOLINT(*-avoid-c-arrays)

template <class T>
struct Constant : ByOffset<T> {
  __device__ static T load(const ImageView& /*image*/, std::uint32_t at) {
    return *reinterpret_cast<const T*>(reinterpret_cast<const char*>(constant_links.data()) + at);
  }
};

/// The address is complete before the load, or the timed interval would hold an addition too.
template <class T>
struct Shared : ByOffset<T> {
  __device__ static std::uint32_t locate(const ImageView& image, std::uint32_t link) {
    return static_cast<std::uint32_t>(__cvta_generic_to_shared(shared_links)) +
           ByOffset<T>::locate(image, link);
  }
  __device__ static T load(const ImageView& /*image*/, std::uint32_t at) {
    T link = 0;
    asm volatile("ld.shared.u32 %0, [%1];" : "=r"(link) : "r"(at) : "memory");
    return link;
  }
};

template <class Fetch>
__global__ void table_kernel(const ChaseArguments arguments) {
  const std::uint32_t thread = (block_rank_on_sm(arguments.arrivals) * blockDim.x) + threadIdx.x;
  const Job& job = *arguments.jobs;
  if (sm_id() != job.sm) return;
  if constexpr (std::is_same_v<Fetch, Shared<std::uint32_t>>) {
    for (std::uint32_t i = threadIdx.x; i < job.route.extent(0); i += blockDim.x)
      shared_links[i] = *Global<std::uint32_t>::locate(arguments.image, i);
    __syncthreads();
  }
  Task task = job.task;
  task.job = task.first_result = 0;
  if (thread / warp_lanes < task.warps) chase<Fetch, void>(arguments, task, thread / warp_lanes);
}

}  // namespace

const void* table_kernel_for(Path path) {
  return address_of_kernel(path == Path::constant ? table_kernel<Constant<std::uint32_t>>
                                                  : table_kernel<Shared<std::uint32_t>>);
}

cudaError_t set_constant_table(const ImageView& image, std::uint64_t bytes) {
  return cudaMemcpyToSymbolAsync(constant_links, image.memory, bytes, 0, cudaMemcpyDeviceToDevice);
}

}  // namespace texprobe::gpu
