#include "probes/cuda/launch.hpp"

namespace texprobe::gpu {

Launch on_each_sm(const void* kernel, const Gpu& gpu, std::uint32_t blocks, std::uint32_t threads) {
  return {kernel, {blocks * gpu.sm_count, 1, 1}, {threads, 1, 1}, blocks};
}

Launch filling(const void* kernel, const Gpu& gpu) {
  const std::uint32_t blocks = gpu.sm.filling_blocks();
  return on_each_sm(kernel, gpu, blocks, gpu.sm.threads / blocks);
}

Launch ready(const Launch& plan) {
  if (plan.carveout_percent) {
    check(cudaFuncSetAttribute(plan.kernel, cudaFuncAttributePreferredSharedMemoryCarveout,
                               *plan.carveout_percent),
          "cudaFuncSetAttribute");
  }
  int blocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
            &blocks, plan.kernel, static_cast<int>(volume(plan.block)), plan.shared_bytes),
        "cudaOccupancyMaxActiveBlocksPerMultiprocessor");
  if (std::cmp_less(blocks, plan.resident_blocks))
    throw CannotRun("an SM holds " + std::to_string(blocks) + " blocks of its kernel, and " +
                    std::to_string(plan.resident_blocks) + " were planned");
  return plan;
}

}  // namespace texprobe::gpu
