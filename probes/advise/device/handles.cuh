#pragma once

// Every variant of a real kernel has this, and `--emit` copies it into the user's code.
namespace texprobe {

// The top byte of a texture's handle is free. It tells the functions below which image they read.
// The kernel sets it to a constant, so the compiler makes that choice, and nothing is left of it.
constexpr unsigned long long handle_bits = (1ULL << 56) - 1;

// The handle that lies at the byte `At` of `argument`.
template <class Handle, int At, class T>
__device__ __forceinline__ Handle handle_in(const T& argument) {
  Handle handle{};
  memcpy(&handle, reinterpret_cast<const char*>(&argument) + At, sizeof handle);
  return handle;
}

// `argument`, with `Mark` in that handle.
template <int Mark, int At = 0, class T>
__device__ __forceinline__ T marked(T argument) {
  const unsigned long long handle = (handle_in<unsigned long long, At>(argument) & handle_bits) |
                                    static_cast<unsigned long long>(Mark) << 56;
  memcpy(reinterpret_cast<char*>(&argument) + At, &handle, sizeof handle);
  return argument;
}

// The type of the parameter `N` of a function.
template <int N, class Function>
struct ParameterOf;
template <class First, class... Rest>
struct ParameterOf<0, void(First, Rest...)> {
  using Type = First;
};
template <int N, class First, class... Rest>
struct ParameterOf<N, void(First, Rest...)> : ParameterOf<N - 1, void(Rest...)> {};
template <int N, class... All>
struct ParameterOf<N, void (*)(All...)> : ParameterOf<N, void(All...)> {};

}  // namespace texprobe
