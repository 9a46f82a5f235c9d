#include "public/cuda_device.hpp"
#include "texprobe/error.hpp"

namespace texprobe {
namespace {

constexpr auto reason =
    "this texprobe was built without the CUDA Toolkit; rebuild it with nvcc on the PATH to probe "
    "a GPU";

}  // namespace

std::vector<Source> list_gpus() { throw NoGpuError(reason); }

std::unique_ptr<Device> open_gpu(int /*ordinal*/) { throw NoGpuError(reason); }

}  // namespace texprobe
