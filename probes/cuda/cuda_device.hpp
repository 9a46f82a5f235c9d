#pragma once

#include <memory>
#include <vector>

#include "probes/core/experiment/device.hpp"
#include "texprobe/source.hpp"

namespace texprobe {

/// The visible GPUs, in the order of their `--device` numbers. Throws NoGpuError if there is none.
std::vector<Source> list_gpus();

/// Opens one GPU. Throws NoGpuError if none is usable, and InputError if `ordinal` is too large.
std::unique_ptr<Device> open_gpu(int ordinal);

}  // namespace texprobe
