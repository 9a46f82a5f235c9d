#pragma once

#include <cuda_runtime_api.h>

#include "copy_plan.hpp"

// texprobe times a variant with the copies that this makes, and `--emit` copies it into the user's
// code.
namespace texprobe {

// One digit each for a texture's kind of number, its channels' bytes, whether it interpolates,
// whether its values and its coordinates are normalized, and the address mode of each axis.
inline unsigned settings_of(const cudaChannelFormatDesc& format, const cudaTextureDesc& sampling,
                            const CopyPlan& plan, bool is_linear) {
  const bool whole = format.f != cudaChannelFormatKindFloat;
  const unsigned sides[3] = {plan.width, plan.height, plan.depth};  // NOLINT(*-c-arrays)
  unsigned digits = format.f;
  const auto add = [&](int digit) { digits = (16 * digits) + static_cast<unsigned>(digit); };
  add(format.x / 8);
  add(is_linear ? 0 : sampling.filterMode);
  add(whole ? sampling.readMode : 0);
  add(is_linear || sampling.normalizedCoords == 0 ? 0 : 1);
  for (unsigned axis = 0; axis < 3; ++axis) {
    const cudaTextureAddressMode mode = sampling.addressMode[axis];
    const bool counts = !is_linear && axis < plan.axes && sides[axis] > 1 &&
                        (sampling.normalizedCoords != 0 || mode == cudaAddressModeBorder);
    add(counts ? mode : cudaAddressModeClamp);
  }
  return digits;
}

// A copy of one texture's texels, which it owns.
class ImageCopy {
 public:
  explicit ImageCopy(const CopyPlan& plan) : plan_(plan) {}
  ImageCopy(const ImageCopy&) = delete;
  ImageCopy& operator=(const ImageCopy&) = delete;
  ~ImageCopy() {
    if (texture_ != 0) cudaDestroyTextureObject(texture_);
    if (array_ != nullptr) cudaFreeArray(array_);
    if (memory_ != nullptr && plan_.memory != CopyPlan::in_place) cudaFree(memory_);
  }

  // Gives cudaErrorInvalidValue if `original` has another size, pitch, format or sampling than the
  // plan.
  cudaError_t fill(cudaTextureObject_t original, cudaStream_t stream = nullptr) {
    cudaResourceDesc resource{};
    cudaTextureDesc sampling{};
    cudaChannelFormatDesc format{};
    cudaMemcpy3DParms copy{};
    cudaError_t error = cudaGetTextureObjectResourceDesc(&resource, original);
    if (error == cudaSuccess) error = cudaGetTextureObjectTextureDesc(&sampling, original);
    if (error == cudaSuccess) error = describe(resource, format, copy);
    if (error != cudaSuccess) return error;
    const bool is_linear = resource.resType == cudaResourceTypeLinear;
    if (copy.extent.width != plan_.width || copy.extent.height != plan_.height ||
        copy.extent.depth != plan_.depth ||
        static_cast<unsigned>(format.x + format.y + format.z + format.w) != 8 * plan_.texel_bytes ||
        settings_of(format, sampling, plan_, is_linear) != plan_.settings)
      return cudaErrorInvalidValue;
    if (plan_.memory == CopyPlan::in_place) {
      if (copy.srcPtr.pitch != pitch_bytes()) return cudaErrorInvalidValue;
      memory_ = copy.srcPtr.ptr;
      original_ = original;
      return cudaSuccess;
    }
    if (handle() == 0) error = create(format, sampling);
    if (error != cudaSuccess) return error;
    original_ = original;
    if (is_linear)
      return cudaMemcpyAsync(memory_, copy.srcPtr.ptr, copy.srcPtr.pitch, cudaMemcpyDefault,
                             stream);
    copy.dstArray = array_;
    if (array_ == nullptr) copy.dstPtr = {memory_, pitch_bytes(), plan_.width, plan_.rows};
    if (array_ == nullptr && copy.srcArray == nullptr) copy.extent.width *= plan_.texel_bytes;
    copy.kind = cudaMemcpyDefault;
    return cudaMemcpy3DAsync(&copy, stream);
  }

  // Puts the copy in place of the original, whose handle lies at `place`. Returns false if that is
  // not the texture from which it was last filled.
  bool replace(void* place) const {
    auto& held = *static_cast<cudaTextureObject_t*>(place);
    if (original_ == 0 || held != original_) return false;
    held = handle();
    return true;
  }

  // Null for an array.
  [[nodiscard]] void* memory() const { return memory_; }

  // A texture's handle, or the address of plain memory.
  [[nodiscard]] cudaTextureObject_t handle() const {
    return plan_.memory <= CopyPlan::plain ? reinterpret_cast<size_t>(memory_) : texture_;
  }

 private:
  [[nodiscard]] size_t pitch_bytes() const { return size_t{plan_.pitch} * plan_.texel_bytes; }

  // Sets the source of `copy`, and its extent in texels.
  cudaError_t describe(const cudaResourceDesc& resource, cudaChannelFormatDesc& format,
                       cudaMemcpy3DParms& copy) const {
    if (resource.resType == cudaResourceTypeLinear) {
      const auto& from = resource.res.linear;
      format = from.desc;
      copy.srcPtr.ptr = from.devPtr;
      copy.srcPtr.pitch = pitch_bytes();
      copy.extent = {from.sizeInBytes / plan_.texel_bytes, 1, 1};
    } else if (resource.resType == cudaResourceTypePitch2D) {
      const auto& from = resource.res.pitch2D;
      format = from.desc;
      copy.srcPtr = {from.devPtr, from.pitchInBytes, from.width, from.height};
      copy.extent = {from.width, from.height, 1};
    } else if (resource.resType == cudaResourceTypeArray) {
      copy.srcArray = resource.res.array.array;
      const cudaError_t error = cudaArrayGetInfo(&format, &copy.extent, nullptr, copy.srcArray);
      if (copy.extent.height == 0) copy.extent.height = 1;
      if (copy.extent.depth == 0) copy.extent.depth = 1;
      return error;
    }
    return cudaSuccess;
  }

  cudaError_t create(const cudaChannelFormatDesc& format, cudaTextureDesc sampling) {
    const size_t bytes = pitch_bytes() * plan_.rows * plan_.depth;
    const bool gathered = plan_.memory == CopyPlan::gathered;
    const bool in_array = gathered || plan_.memory == CopyPlan::array;
    const cudaError_t error = in_array
                                  ? cudaMallocArray(&array_, &format, plan_.width, plan_.height,
                                                    gathered ? cudaArrayTextureGather : 0)
                                  : cudaMalloc(&memory_, bytes);
    if (error != cudaSuccess || plan_.memory == CopyPlan::plain) return error;
    cudaResourceDesc resource{};
    if (in_array) {
      resource.resType = cudaResourceTypeArray;
      resource.res.array.array = array_;
    } else if (plan_.memory == CopyPlan::pitched) {
      resource.resType = cudaResourceTypePitch2D;
      resource.res.pitch2D = {memory_, format, plan_.width, plan_.height, pitch_bytes()};
    } else {
      resource.resType = cudaResourceTypeLinear;
      resource.res.linear = {memory_, format, bytes};
    }
    if (gathered || plan_.memory == CopyPlan::linear) {
      // The kernel finds and mixes the texels itself.
      const cudaTextureReadMode values = sampling.readMode;
      sampling = {};
      sampling.readMode = values;
      for (auto& mode : sampling.addressMode) mode = cudaAddressModeClamp;
    }
    return cudaCreateTextureObject(&texture_, &resource, &sampling, nullptr);
  }

  CopyPlan plan_;
  void* memory_ = nullptr;
  cudaArray_t array_ = nullptr;
  cudaTextureObject_t texture_ = 0;
  cudaTextureObject_t original_ = 0;
};

}  // namespace texprobe
