#include "probes/cuda/cuda_device.hpp"

namespace texprobe {
namespace {

constexpr auto reason =
    "this texprobe was built without device code; to probe a GPU, build it where nvcc is on the "
    "PATH with `make -f Makefile.local build`";

}  // namespace

std::vector<Source> list_gpus() { throw NoGpuError(reason); }

std::unique_ptr<Device> open_gpu(int /*ordinal*/) { throw NoGpuError(reason); }

}  // namespace texprobe
