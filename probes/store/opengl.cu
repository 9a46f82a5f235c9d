#include "probes/store/opengl.cuh"

#include <dlfcn.h>

#include <array>

// Its own header would need OpenGL's at build time.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" cudaError_t cudaGraphicsGLRegisterImage(cudaGraphicsResource_t* resource, unsigned image,
                                                   unsigned target, unsigned flags);

namespace texprobe::gpu {
namespace {

// From the registries of EGL and OpenGL.
constexpr unsigned egl_opengl_api = 0x30A2;
constexpr unsigned egl_platform_device = 0x313F;
constexpr int egl_cuda_device = 0x323A;
constexpr unsigned gl_unsigned_byte = 0x1401;
constexpr unsigned gl_rgba = 0x1908;
constexpr unsigned gl_rgba8 = 0x8058;
constexpr unsigned gl_color_attachment = 0x8CE0;
constexpr unsigned gl_framebuffer = 0x8D40;
constexpr unsigned gl_renderbuffer = 0x8D41;

void* egl_library() {
  static void* const library = dlopen("libEGL.so.1", RTLD_NOW);
  return library;
}

/// Calls a function of EGL or OpenGL. One that is missing counts as having returned 0.
template <class Result = void, class... T>
Result call_gl(const char* name, T... arguments) {
  void* const find = dlsym(egl_library(), "eglGetProcAddress");
  void* const function = reinterpret_cast<void* (*)(const char*)>(find)(name);
  if (function == nullptr) return Result();
  return reinterpret_cast<Result (*)(T...)>(function)(arguments...);
}

/// Null if no driver of EGL knows the current GPU.
void* display_of_gpu() {
  int ordinal = 0;
  check(cudaGetDevice(&ordinal), "cudaGetDevice");
  std::array<void*, 64> devices{};
  int count = 0;
  call_gl<unsigned>("eglQueryDevicesEXT", static_cast<int>(devices.size()), devices.data(), &count);
  for (void* const device : std::span{devices}.first(static_cast<std::size_t>(count))) {
    std::intptr_t its_ordinal = -1;
    call_gl<unsigned>("eglQueryDeviceAttribEXT", device, egl_cuda_device, &its_ordinal);
    if (its_ordinal == ordinal)
      return call_gl<void*>("eglGetPlatformDisplayEXT", egl_platform_device, device, nullptr);
  }
  return nullptr;
}

std::string start_opengl() {
  if (egl_library() == nullptr) return "OpenGL needs libEGL.so.1, which is not installed";
  void* const display = display_of_gpu();
  if (display == nullptr || call_gl<unsigned>("eglInitialize", display, nullptr, nullptr) == 0)
    return "EGL does not offer this GPU; install the graphics part of NVIDIA's driver";
  call_gl<unsigned>("eglBindAPI", egl_opengl_api);
  void* const context = call_gl<void*>("eglCreateContext", display, nullptr, nullptr, nullptr);
  if (context == nullptr ||
      call_gl<unsigned>("eglMakeCurrent", display, nullptr, nullptr, context) == 0)
    return "EGL could not make a context of OpenGL on this GPU";
  unsigned frame = 0;
  call_gl("glGenFramebuffers", 1, &frame);
  call_gl("glBindFramebuffer", gl_framebuffer, frame);
  return "";
}

}  // namespace

const std::string& lack_of_opengl() {
  static const std::string lack = start_opengl();
  return lack;
}

RenderBuffer::RenderBuffer(const Coord& extent) : extent_{extent} {
  if (!lack_of_opengl().empty()) throw CannotRun(lack_of_opengl());
  call_gl("glGenRenderbuffers", 1, name_.put());
  call_gl("glBindRenderbuffer", gl_renderbuffer, name_.get());
  call_gl("glRenderbufferStorage", gl_renderbuffer, gl_rgba8, extent[0], extent[1]);
  if (call_gl<unsigned>("glGetError") != 0)
    throw OutOfMemory("OpenGL had no room for a render buffer of " + format_shape(extent));
  if (const cudaError_t status = cudaGraphicsGLRegisterImage(
          resource_.put(), name_.get(), gl_renderbuffer, cudaGraphicsRegisterFlagsSurfaceLoadStore);
      status != cudaSuccess) {
    static_cast<void>(cudaGetLastError());
    throw CannotRun(std::string{"CUDA cannot share a render buffer: "} +
                    cudaGetErrorString(status));
  }
}

void RenderBuffer::delete_buffer(unsigned name) { call_gl("glDeleteRenderbuffers", 1, &name); }

void RenderBuffer::map() {
  cudaGraphicsResource_t resource = resource_.get();
  check(cudaGraphicsMapResources(1, &resource), "cudaGraphicsMapResources");
}

void RenderBuffer::unmap() {
  surface_ = {};
  cudaGraphicsResource_t resource = resource_.get();
  check(cudaGraphicsUnmapResources(1, &resource), "cudaGraphicsUnmapResources");
}

ImageView RenderBuffer::as_surface() {
  ImageView view{.kind = Memory::flat_array, .texel_bytes = 4, .packing = packing_for(extent_)};
  check(cudaGraphicsSubResourceGetMappedArray(&view.array, resource_.get(), 0, 0),
        "cudaGraphicsSubResourceGetMappedArray");
  surface_ = surface_over(view.array);
  view.surface = surface_.get();
  return view;
}

std::vector<std::uint32_t> RenderBuffer::last_row() const {
  std::vector<std::uint32_t> row(extent_[0]);
  call_gl("glFramebufferRenderbuffer", gl_framebuffer, gl_color_attachment, gl_renderbuffer,
          name_.get());
  call_gl("glReadPixels", 0, extent_[1] - 1, extent_[0], 1, gl_rgba, gl_unsigned_byte, row.data());
  return row;
}

}  // namespace texprobe::gpu
