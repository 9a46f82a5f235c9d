#pragma once

#include <array>
#include <optional>

#include "probes/core/experiment/gpu.hpp"
#include "probes/cuda/runtime.hpp"

/// Planning a launch, and making it.
namespace texprobe::gpu {

/// `blocks` of `threads` on each SM, all at once, so that no wave of blocks is left over.
Launch on_each_sm(const void* kernel, const Gpu& gpu, std::uint32_t blocks = 1,
                  std::uint32_t threads = max_block_threads);

/// As many threads as every SM holds.
Launch filling(const void* kernel, const Gpu& gpu);

/// Sets the kernel's carve-out, and loads it, which would otherwise happen while something is being
/// timed. Throws CannotRun if an SM of the current GPU would not hold the blocks planned.
Launch ready(const Launch& plan);

template <class... Arguments>
void launch(const Launch& plan, Arguments... arguments) {
  std::array pointers{static_cast<void*>(&arguments)...};
  const auto& [x, y, z] = plan.grid;
  check(cudaLaunchKernel(plan.kernel, {x, y, z}, {plan.block[0], plan.block[1], plan.block[2]},
                         pointers.data(), plan.shared_bytes, nullptr),
        "cudaLaunchKernel");
}

}  // namespace texprobe::gpu
