#pragma once

#include <cstdint>
#include <vector>

#include "images.hpp"
#include "owners.hpp"

namespace texprobe::gpu {

/// Many small images, each with a texture object of its own. Thousands are slow to make, so they
/// are made when first asked for, and kept. Taken together they are numbered as one tall image.
class ObjectPool {
 public:
  /// The handles of the first `count` images on `pitch2d` or `array2d`.
  std::vector<cudaTextureObject_t> handles(Path path, std::uint32_t count);

 private:
  Images images_;
  char* memory_ = nullptr;
  std::vector<TextureObject> pitched_;
  std::vector<ArrayImage> arrays_;
};

}  // namespace texprobe::gpu
