#pragma once

#include <cstdint>
#include <list>

#include "kernels.hpp"
#include "owners.hpp"

namespace texprobe::gpu {

struct ImageShape {
  Path path = Path::global;
  std::uint32_t texel_bytes = 0;
  Coord extent{1, 1, 1};

  [[nodiscard]] std::uint64_t bytes() const { return volume(extent) * texel_bytes; }
};

/// Unsigned channels of up to 32 bits that add up to `texel_bytes`.
cudaChannelFormatDesc format_of(std::uint32_t texel_bytes);

/// The narrowest fields that hold every coordinate of an image of `extent`.
Packing packing_for(const Coord& extent);

/// Makes images, and reuses their memory: one buffer serves all linear and pitched images, and
/// recent arrays are kept.
class Images {
 public:
  /// An image of `shape`, valid until the next call. It may be longer along its last axis.
  ImageView get(const ImageShape& shape);

 private:
  struct KeptArray {
    ImageShape shape;
    Array array;
    TextureObject texture;
    SurfaceObject surface;
  };

  ImageView in_linear_memory(const ImageShape& shape);
  const KeptArray& array_for(const ImageShape& shape);

  Buffer linear_;
  TextureObject linear_texture_;
  /// The most recently used comes first.
  std::list<KeptArray> arrays_;
};

}  // namespace texprobe::gpu
