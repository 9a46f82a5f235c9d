#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "probes/cuda/images.hpp"

/// OpenGL without a display, through EGL. It is loaded at run time, since most servers lack it.
namespace texprobe::gpu {

/// Why the current GPU has no OpenGL; nothing if it has. The first call makes a context, which the
/// calling thread keeps.
const std::string& lack_of_opengl();

/// An RGBA8 render buffer that CUDA can write.
class RenderBuffer {
 public:
  /// Throws CannotRun without OpenGL.
  explicit RenderBuffer(const Coord& extent);

  /// Takes it from OpenGL, and gives it back.
  void map();
  void unmap();

  /// While it is mapped.
  ImageView as_surface();

  /// Its last row as OpenGL reads it, while it is not mapped.
  [[nodiscard]] std::vector<std::uint32_t> last_row() const;

 private:
  static void delete_buffer(unsigned name);

  Coord extent_;
  Owner<unsigned, delete_buffer> name_;
  Owner<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> resource_;
  SurfaceObject surface_;
};

}  // namespace texprobe::gpu
