#pragma once

// Every variant of a real kernel has this, and `--emit` copies it into the user's code.
namespace texprobe {

// The top byte of a texture's handle is free. It tells the functions below which image they read.
// The kernel sets it to a constant, so the compiler makes that choice, and nothing is left of it.
constexpr unsigned long long handle_bits = (1ULL << 56) - 1;

// The handle that lies at the byte `At` of `argument`.
template <int At, class T>
__device__ __forceinline__ unsigned long long& handle_in(T& argument) {
  return reinterpret_cast<unsigned long long*>(&argument)[At / 8];
}

template <int Mark, int At = 0, class T>
__device__ __forceinline__ void mark(T& argument) {
  unsigned long long& handle = handle_in<At>(argument);
  handle = (handle & handle_bits) | static_cast<unsigned long long>(Mark) << 56;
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
