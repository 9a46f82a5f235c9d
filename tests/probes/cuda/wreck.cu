#include <cuda_runtime.h>

#include "wreck.hpp"

namespace {

__global__ void write_nowhere(int* nowhere) { *nowhere = 1; }

}  // namespace

void wreck_the_context() { write_nowhere<<<1, 1>>>(nullptr); }
