#pragma once

#include <cuda_runtime.h>

#include <array>
#include <cmath>
#include <memory>

#include "texprobe/detail/capture_memory.cuh"
#include "texprobe/detail/capture_numbers.cuh"

/// Textures and surfaces, as a launch file describes them.
namespace texprobe::detail::capturing {

struct Texel {
  NumberType type{};
  std::size_t channels = 1;
  /// Whether the format itself makes floats of whole numbers, whatever the read mode is.
  bool normalized = false;

  [[nodiscard]] std::size_t bytes() const { return channels * type.bytes; }
};

inline Texel texel_of(const cudaChannelFormatDesc& format) {
  const auto among = [&](cudaChannelFormatKind first, cudaChannelFormatKind last) {
    return format.f >= first && format.f <= last;
  };
  const bool unorm = among(cudaChannelFormatKindUnsignedNormalized8X1,
                           cudaChannelFormatKindUnsignedNormalized16X4);
  const bool snorm =
      among(cudaChannelFormatKindSignedNormalized8X1, cudaChannelFormatKindSignedNormalized16X4);
  demand(unorm || snorm || among(cudaChannelFormatKindSigned, cudaChannelFormatKindFloat),
         "its texels are compressed, packed or planar, and a launch holds only plain channels");
  Texel texel{{'u', static_cast<std::size_t>(format.x / 8)}, 1, unorm || snorm};
  if (snorm || format.f == cudaChannelFormatKindSigned) texel.type.kind = 'i';
  if (format.f == cudaChannelFormatKindFloat) texel.type.kind = 'f';
  texel.channels = static_cast<std::size_t>((format.x + format.y + format.z + format.w) / format.x);
  return texel;
}

struct Image {
  cudaResourceDesc resource{};
  Texel texel{};
  /// In texels, with 0 for an axis that it lacks. Layers count as depth.
  cudaExtent extent{};
  bool layered = false;

  /// The coordinates that a fetch takes, without a layer.
  [[nodiscard]] int axes() const {
    return 1 + (extent.height > 0 ? 1 : 0) + (extent.depth > 0 && !layered ? 1 : 0);
  }
};

inline Image image_of(const cudaResourceDesc& resource) {
  demand(resource.resType != cudaResourceTypeMipmappedArray,
         "it is a mipmap, which a launch cannot hold; give a texture of one level's array");
  if (resource.resType == cudaResourceTypeLinear) {
    const Texel texel = texel_of(resource.res.linear.desc);
    const std::size_t width = resource.res.linear.sizeInBytes / texel.bytes();
    demand(width > 0, "it has no texels");
    return {resource, texel, {width, 0, 0}};
  }
  if (resource.resType == cudaResourceTypePitch2D) {
    const auto& pitched = resource.res.pitch2D;
    return {resource, texel_of(pitched.desc), {pitched.width, pitched.height, 0}};
  }
  cudaChannelFormatDesc format{};
  cudaExtent extent{};
  unsigned flags = 0;
  check(cudaArrayGetInfo(&format, &extent, &flags, resource.res.array.array), "cudaArrayGetInfo");
  demand((flags & cudaArrayCubemap) == 0, "it is a cubemap, which a launch cannot hold");
  return {resource, texel_of(format), extent, (flags & cudaArrayLayered) != 0};
}

inline void write_slice(std::ostream& out, const Image& image, std::size_t z) {
  const std::size_t row_bytes = image.extent.width * image.texel.bytes();
  const auto& memory = image.resource.res;
  if (image.resource.resType == cudaResourceTypeLinear) {
    write_linear(out, memory.linear.devPtr, row_bytes);
    return;
  }
  const std::size_t rows = std::max<std::size_t>(image.extent.height, 1);
  write_rows(out, row_bytes, rows, [&](char* host, std::size_t y, std::size_t count) {
    if (image.resource.resType == cudaResourceTypePitch2D) {
      const std::size_t pitch = memory.pitch2D.pitchInBytes;
      return cudaMemcpy2D(host, row_bytes, static_cast<char*>(memory.pitch2D.devPtr) + (y * pitch),
                          pitch, row_bytes, count, cudaMemcpyDefault);
    }
    cudaMemcpy3DParms copy{};
    copy.srcArray = memory.array.array;
    copy.srcPos = {0, y, z};
    copy.dstPtr = {host, row_bytes, image.extent.width, count};
    copy.extent = {image.extent.width, count, 1};
    copy.kind = cudaMemcpyDeviceToHost;
    return cudaMemcpy3D(&copy);
  });
}

/// The texels as a `.npy` file, without the padding of rows.
inline Contents contents_of(const Image& image) {
  return [=](std::ostream& out) {
    std::vector<std::size_t> shape;
    for (const std::size_t side : {image.extent.depth, image.extent.height, image.extent.width})
      if (side > 0) shape.push_back(side);
    if (image.texel.channels > 1) shape.push_back(image.texel.channels);
    out << npy_header(image.texel.type, shape);
    for (std::size_t z = 0; z < std::max<std::size_t>(image.extent.depth, 1); ++z)
      write_slice(out, image, z);
  };
}

/// The fields that a texture and a surface both have.
inline Fields format_fields(const char* kind, const std::string& file, const Image& image) {
  Fields fields{json_field(kind, json_text(file)),
                json_field("channels", json_number(image.texel.channels))};
  if (image.layered) fields.push_back(json_field("layered", "true"));
  return fields;
}

inline void add_memory(Fields& fields, const cudaResourceDesc& resource) {
  const bool pitched = resource.resType == cudaResourceTypePitch2D;
  const char* const unpitched = resource.resType == cudaResourceTypeLinear ? "linear" : "array";
  fields.push_back(json_field("memory", json_text(pitched ? "pitched" : unpitched)));
  if (pitched)
    fields.push_back(json_field("pitch_bytes", json_number(resource.res.pitch2D.pitchInBytes)));
}

/// Reads a texel that is outside the image along every axis. A texel of whole numbers comes as its
/// bits, which is how cudaTextureDesc takes such a border. It is a template so that several files
/// of a program may define it.
template <class Colour>
__global__ void read_outside(cudaTextureObject_t texture, int axes, bool layered, Colour* colour) {
  constexpr float outside = -3.5F;
  if (axes == 3)
    *colour = tex3D<Colour>(texture, outside, outside, outside);
  else if (axes == 2)
    *colour = layered ? tex2DLayered<Colour>(texture, outside, outside, 0)
                      : tex2D<Colour>(texture, outside, outside);
  else
    *colour = layered ? tex1DLayered<Colour>(texture, outside, 0) : tex1D<Colour>(texture, outside);
}

/// A kernel reads the colour, since neither the runtime nor the driver (580) reports it.
inline std::string border_of(cudaTextureObject_t texture, const Image& image) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, sizeof(float4)), "reading its border");
  const std::unique_ptr<void, decltype(&cudaFree)> owner{memory, cudaFree};
  int axes = image.axes();
  bool layered = image.layered;
  std::array<void*, 4> arguments{&texture, &axes, &layered, static_cast<void*>(&memory)};
  check(cudaLaunchKernel(read_outside<float4>, 1, 1, arguments.data()), "reading its border");
  std::vector<float> colour(image.texel.channels);
  check(cudaMemcpy(colour.data(), memory, colour.size() * sizeof(float), cudaMemcpyDeviceToHost),
        "reading its border");
  std::vector<std::string> numbers;
  for (const float channel : colour) {
    demand(std::abs(double{channel}) < 1e38, "its border colour must be a float below 1e38");
    numbers.push_back(json_number(channel));
  }
  return json_list(numbers);
}

inline void add_sampling(Fields& fields, cudaTextureObject_t texture, const Image& image) {
  cudaTextureDesc sampling{};
  check(cudaGetTextureObjectTextureDesc(&sampling, texture), "describing the texture");
  const Texel& texel = image.texel;
  demand(sampling.sRGB == 0, "it converts from sRGB, which a launch cannot describe");
  const bool filters = sampling.filterMode == cudaFilterModeLinear;
  const bool normalizes = texel.normalized || (sampling.readMode == cudaReadModeNormalizedFloat &&
                                               texel.type.kind != 'f' && texel.type.bytes <= 2);
  fields.push_back(json_field("filter", json_text(filters ? "linear" : "point")));
  fields.push_back(json_field("read", json_text(normalizes ? "normalized" : "element")));
  fields.push_back(
      json_field("normalized_coordinates", sampling.normalizedCoords != 0 ? "true" : "false"));

  // In the order of cudaTextureAddressMode.
  constexpr std::array<const char*, 4> mode_names{"wrap", "clamp", "mirror", "border"};
  std::vector<std::string> modes;
  for (const cudaTextureAddressMode mode : sampling.addressMode)
    modes.push_back(json_text(mode_names.at(mode)));
  fields.push_back(json_field("address", json_list(modes)));
  bool has_border = false;
  for (int axis = 0; axis < image.axes(); ++axis)
    has_border = has_border || sampling.addressMode[axis] == cudaAddressModeBorder;
  if (has_border && image.resource.resType != cudaResourceTypeLinear)
    fields.push_back(json_field("border", border_of(texture, image)));
}

}  // namespace texprobe::detail::capturing
