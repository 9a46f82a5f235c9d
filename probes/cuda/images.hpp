#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <optional>

#include "probes/core/experiment/gpu.hpp"
#include "probes/core/experiment/texel_formats.hpp"
#include "probes/cuda/driver.hpp"
#include "probes/cuda/kernels.hpp"

namespace texprobe::gpu {

/// `raw` returns each texel as it was written. The others return floats, as they are or filtered;
/// texels of 1 and 2 bytes then stand for 0 to 1.
enum class Sampling : std::uint8_t { raw, nearest, filtered };

struct ImageShape {
  Path path = Path::global;
  std::uint32_t texel_bytes = 0;
  Coord extent{1, 1, 1};
  Sampling sampling = Sampling::raw;
  /// Without one, the format follows from `texel_bytes` and `sampling`.
  std::optional<Format> format{};
  Address address = Address::clamp;
  /// An array for `tex2Dgather`.
  bool gathered = false;
  /// Linear or pitched memory is FixedMemory.
  bool fixed = false;
  /// What each row of a pitched image has beyond its usual pitch.
  std::uint32_t padding_bytes = 0;

  /// A pitched image of floats has its rows padded, as `cudaMallocPitch` would.
  [[nodiscard]] std::uint64_t pitch_bytes() const {
    const std::uint64_t row_bytes = std::uint64_t{extent[0]} * texel_bytes;
    const bool rounded = memory_of(path) == Memory::pitched && sampling != Sampling::raw;
    return (rounded ? usual_pitch(row_bytes) : row_bytes) + padding_bytes;
  }
  [[nodiscard]] std::uint64_t bytes() const { return pitch_bytes() * extent[1] * extent[2]; }
};

/// Channels of up to 32 bits that add up to `texel_bytes`.
cudaChannelFormatDesc format_of(std::uint32_t texel_bytes, Sampling sampling = Sampling::raw);

/// A texture over `memory`, for a `shape` on `tex1d` or `pitch2d`.
TextureObject texture_over(void* memory, const ImageShape& shape);

SurfaceObject surface_over(cudaArray_t array);

/// An array of `shape`, and a texture over it. Surfaces can write it, unless it is gathered or
/// compressed.
struct ArrayImage {
  explicit ArrayImage(const ImageShape& shape);

  Array array;
  TextureObject texture;
};

/// Copies the rows that lie end to end at `from` into an array of `shape`.
void upload(void* from, cudaArray_t to, const ImageShape& shape);

/// The narrowest fields that hold every coordinate of an image of `extent`.
Packing packing_for(const Coord& extent);

/// Makes images, and reuses their memory: one buffer serves all linear and pitched images, and
/// recent arrays are kept.
class Images {
 public:
  /// An image of `shape`, valid until the next call. A raw one may be longer along its last axis.
  ImageView get(const ImageShape& shape);

 private:
  struct KeptArray {
    ImageShape shape;
    ArrayImage image;
    SurfaceObject surface;
  };

  ImageView in_linear_memory(const ImageShape& shape);
  /// Keeps the most recent arrays that fit beside `taken_bytes`.
  void drop_arrays_beyond(std::uint64_t taken_bytes);
  const KeptArray& array_for(const ImageShape& shape);

  Buffer linear_;
  std::unique_ptr<FixedMemory> fixed_;
  TextureObject linear_texture_;
  /// The most recently used comes first.
  std::list<KeptArray> arrays_;
};

}  // namespace texprobe::gpu
