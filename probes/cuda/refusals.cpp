#include "probes/cuda/properties.hpp"

namespace texprobe::gpu {

std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

std::string why_no_gpu(cudaError_t status, int driver_version) {
  switch (status) {
    case cudaErrorInsufficientDriver:
      if (driver_version == 0)
        return "no NVIDIA driver is installed; install one, or use a recorded GPU with --device "
               "twin:builtin:h100, or for the labs with --device replay:builtin:labs";
      return "the driver supports CUDA " + version_text(driver_version) + " and this build needs " +
             version_text(CUDART_VERSION) + "; update the driver, or rebuild with an older toolkit";
    case cudaErrorStubLibrary:
      return "the toolkit's stub of libcuda was loaded in place of the driver; take its folder off "
             "LD_LIBRARY_PATH";
    case cudaErrorSystemDriverMismatch:
      return "the driver's library and its kernel module differ in version, as after an update; "
             "reboot";
    case cudaSuccess:
    case cudaErrorNoDevice:
      return "no GPU is visible; check CUDA_VISIBLE_DEVICES, or use a recorded GPU with --device "
             "twin:builtin:h100, or for the labs with --device replay:builtin:labs";
    default: return std::string{"CUDA could not start: "} + cudaGetErrorString(status);
  }
}

std::string why_not_opened(cudaError_t status, int ordinal, const cudaDeviceProp& properties) {
  const std::string name = "GPU " + std::to_string(ordinal) + " (" + properties.name + ")";
  const int architecture = (10 * properties.major) + properties.minor;
  switch (status) {
    case cudaErrorDevicesUnavailable:
      return name + " is in exclusive use by another process; wait, or pick another with --device";
    case cudaErrorMemoryAllocation:
      return name + " has too little free memory to start; wait, or pick another with --device";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
      return "this build has no machine code for " + name + "; rebuild with " +
             (architecture < 75 ? "CUDA 12 and " : "") +
             "-DCMAKE_CUDA_ARCHITECTURES=" + std::to_string(architecture);
    case cudaErrorUnsupportedPtxVersion:
      return "this build has only PTX for " + name +
             ", and the driver is too old to compile it; update the driver";
    default: return name + " could not be opened: " + cudaGetErrorString(status);
  }
}

}  // namespace texprobe::gpu
