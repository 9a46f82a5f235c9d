#pragma once

#include "probes/advise/launch/kernel.hpp"
#include "probes/cuda/runtime.hpp"

namespace texprobe::advise::launches {

/// The largest difference between the numbers in `got` and in `due`, as a share of the largest in
/// `due` that differs. So a huge number that marks a missing result hides nothing. Both are aligned
/// device memory, and readable up to the next multiple of 16 `bytes`.
double share_apart(const char* got, const char* due, std::uint64_t bytes, Number type,
                   gpu::Buffer& scratch);

}  // namespace texprobe::advise::launches
