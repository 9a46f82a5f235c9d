#include "probes/cuda/images.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "probes/core/experiment/texel_formats.hpp"

namespace texprobe::gpu {
namespace {

/// The buffer and the kept arrays may take this much together, unless one image needs more. It
/// holds the largest usual image, or a few of a chase's through DRAM.
constexpr std::uint64_t kept_bytes = gib;

cudaChannelFormatKind kind_of(Format format) {
  switch (format) {
    case Format::bc1: return cudaChannelFormatKindUnsignedBlockCompressed1;
    case Format::bc3: return cudaChannelFormatKindUnsignedBlockCompressed3;
    case Format::bc4: return cudaChannelFormatKindUnsignedBlockCompressed4;
    case Format::bc5: return cudaChannelFormatKindUnsignedBlockCompressed5;
    case Format::bc7: return cudaChannelFormatKindUnsignedBlockCompressed7;
    default:
      return is_normalized(format) ? cudaChannelFormatKindUnsigned : cudaChannelFormatKindFloat;
  }
}

cudaChannelFormatDesc channels_in(const ImageShape& shape) {
  if (!shape.format) return format_of(shape.texel_bytes, shape.sampling);
  const auto bits = [format = *shape.format](std::uint32_t channel) {
    return channel < channels_of(format) ? static_cast<int>(8 * channel_bytes_of(format)) : 0;
  };
  return {bits(0), bits(1), bits(2), bits(3), kind_of(*shape.format)};
}

cudaTextureAddressMode mode_of(Address address) {
  switch (address) {
    case Address::border: return cudaAddressModeBorder;
    case Address::wrap: return cudaAddressModeWrap;
    case Address::mirror: return cudaAddressModeMirror;
    default: return cudaAddressModeClamp;
  }
}

/// Coordinates are in texels, unless the image repeats.
TextureObject texture_over(const cudaResourceDesc& resource, const ImageShape& shape) {
  cudaTextureDesc sampling{};
  std::ranges::fill(sampling.addressMode, mode_of(shape.address));
  sampling.normalizedCoords = repeats(shape.address) ? 1 : 0;
  if (shape.sampling == Sampling::filtered) sampling.filterMode = cudaFilterModeLinear;
  if (shape.format ? is_normalized(*shape.format)
                   : shape.sampling != Sampling::raw && shape.texel_bytes < sizeof(float))
    sampling.readMode = cudaReadModeNormalizedFloat;
  TextureObject texture;
  check(cudaCreateTextureObject(texture.put(), &resource, &sampling, nullptr),
        "cudaCreateTextureObject");
  return texture;
}

cudaResourceDesc resource_of(cudaArray_t array) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  return resource;
}

/// Whether an array of shape `kept` can stand in for `wanted`. Only the last axis may be longer,
/// because the others decide the layout.
bool serves(const ImageShape& kept, const ImageShape& wanted) {
  const std::size_t last = axes_of(wanted.path) - 1;
  Coord cut = kept.extent;
  if (wanted.sampling == Sampling::raw) cut[last] = std::min(cut[last], wanted.extent[last]);
  return kept.path == wanted.path && kept.sampling == wanted.sampling &&
         kept.texel_bytes == wanted.texel_bytes && kept.format == wanted.format &&
         kept.address == wanted.address && kept.gathered == wanted.gathered && cut == wanted.extent;
}

}  // namespace

cudaChannelFormatDesc format_of(std::uint32_t texel_bytes, Sampling sampling) {
  const int first = 8 * static_cast<int>(std::min(texel_bytes, link_bytes));
  const int second = texel_bytes >= 8 ? 32 : 0;
  const int others = texel_bytes == 16 ? 32 : 0;
  const bool floats = sampling != Sampling::raw && texel_bytes >= sizeof(float);
  return {first, second, others, others,
          floats ? cudaChannelFormatKindFloat : cudaChannelFormatKindUnsigned};
}

TextureObject texture_over(void* memory, const ImageShape& shape) {
  const cudaChannelFormatDesc format = channels_in(shape);
  cudaResourceDesc resource{};
  if (is_linear(shape.path)) {
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {memory, format, shape.bytes()};
  } else {
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D = {memory, format, shape.extent[0], shape.extent[1], shape.pitch_bytes()};
  }
  return texture_over(resource, shape);
}

SurfaceObject surface_over(cudaArray_t array) {
  const cudaResourceDesc resource = resource_of(array);
  SurfaceObject surface;
  check(cudaCreateSurfaceObject(surface.put(), &resource), "cudaCreateSurfaceObject");
  return surface;
}

ArrayImage::ArrayImage(const ImageShape& shape) {
  const cudaChannelFormatDesc format = channels_in(shape);
  const cudaExtent extent{shape.extent[0], shape.extent[1],
                          axes_of(shape.path) == 3 ? shape.extent[2] : 0};
  unsigned flags = shape.gathered ? cudaArrayTextureGather : 0;
  if (!shape.gathered && !(shape.format && is_compressed(*shape.format)))
    flags |= cudaArraySurfaceLoadStore;
  if (memory_of(shape.path) == Memory::layered_array) flags |= cudaArrayLayered;
  check(cudaMalloc3DArray(array.put(), &format, extent, flags),
        "cudaMalloc3DArray of " + format_shape(shape.extent) + " texels");
  texture = texture_over(resource_of(array.get()), shape);
}

void upload(void* from, cudaArray_t to, const ImageShape& shape) {
  cudaMemcpy3DParms copy{};
  copy.srcPtr = {from, shape.pitch_bytes(), shape.extent[0], shape.extent[1]};
  copy.dstArray = to;
  copy.extent = {shape.extent[0], shape.extent[1], shape.extent[2]};
  copy.kind = cudaMemcpyDeviceToDevice;
  check(cudaMemcpy3DAsync(&copy), "cudaMemcpy3DAsync");
}

Packing packing_for(const Coord& extent) {
  // An axis of one texel has coordinate 0, so any shift suits it.
  constexpr std::uint32_t widest_shift = 31;
  const auto x_bits = std::min<std::uint32_t>(std::bit_width(extent[0] - 1), widest_shift);
  const auto y_bits = static_cast<std::uint32_t>(std::bit_width(extent[1] - 1));
  return {.x_mask = (1U << x_bits) - 1,
          .y_shift = x_bits,
          .y_mask = (1U << y_bits) - 1,
          .z_shift = std::min(x_bits + y_bits, widest_shift)};
}

ImageView Images::get(const ImageShape& shape) {
  ImageView view;
  if (is_array(shape.path)) {
    const KeptArray& kept = array_for(shape);
    view.array = kept.image.array.get();
    view.texture = kept.image.texture.get();
    view.surface = kept.surface.get();
  } else {
    view = in_linear_memory(shape);
  }
  view.kind = memory_of(shape.path);
  view.texel_bytes = shape.texel_bytes;
  view.packing = packing_for(shape.extent);
  return view;
}

ImageView Images::in_linear_memory(const ImageShape& shape) {
  linear_texture_ = {};
  ImageView view;
  if (shape.fixed) {
    if (!fixed_ || fixed_->bytes() < shape.bytes()) {
      fixed_.reset();
      fixed_ = std::make_unique<FixedMemory>(shape.bytes());
    }
    view.memory = fixed_->get();
  } else {
    if (shape.bytes() > linear_.bytes()) {
      fixed_.reset();
      drop_arrays_beyond(shape.bytes());
    }
    view.memory = linear_.hold<char>(shape.bytes());
  }
  view.pitch_bytes = shape.pitch_bytes();
  if (!is_texture(shape.path)) return view;
  linear_texture_ = texture_over(view.memory, shape);
  view.texture = linear_texture_.get();
  return view;
}

void Images::drop_arrays_beyond(std::uint64_t taken_bytes) {
  arrays_.remove_if([&](const KeptArray& kept) {
    taken_bytes += kept.shape.bytes();
    return taken_bytes > kept_bytes;
  });
}

const Images::KeptArray& Images::array_for(const ImageShape& shape) {
  const auto found = std::ranges::find_if(
      arrays_, [&](const KeptArray& kept) { return serves(kept.shape, shape); });
  if (found != arrays_.end()) {
    arrays_.splice(arrays_.begin(), arrays_, found);
    return arrays_.front();
  }
  // A large buffer is quick to make again, and would leave no room for arrays.
  if (linear_.bytes() > kept_bytes / 4 || linear_.bytes() + shape.bytes() > kept_bytes) {
    linear_texture_ = {};
    linear_ = {};
  }
  drop_arrays_beyond(linear_.bytes() + shape.bytes());

  KeptArray made{.shape = shape, .image = ArrayImage{shape}, .surface = {}};
  if (!shape.gathered) made.surface = surface_over(made.image.array.get());
  arrays_.push_front(std::move(made));
  return arrays_.front();
}

}  // namespace texprobe::gpu
