#pragma once

#include "handles.cuh"

// Takes the place of CUDA's texture functions in a real kernel, and leaves a comment in the PTX for
// each kind of fetch that the compiler could not rule out. launch/survey.cpp reads them.
__device__ unsigned texprobe_stray;

namespace texprobe {

/// The size of the numbers in a `T`, which is negative for floats, and 0 for any other type.
template <class T>
constexpr int number_in = 0;
template <class T>
constexpr int number_in<const T> = number_in<T>;
template <class T, size_t N>
constexpr int number_in<T[N]> = number_in<T>;
template <class T, size_t N>
constexpr int number_in<const T[N]> = number_in<T>;

#define TEXPROBE_NUMBER(type, size) \
  template <>                       \
  constexpr int number_in<type> = size;
#define TEXPROBE_NUMBERS(scalar, name, size) \
  TEXPROBE_NUMBER(scalar, size)              \
  TEXPROBE_NUMBER(name##1, size)             \
  TEXPROBE_NUMBER(name##2, size) TEXPROBE_NUMBER(name##3, size) TEXPROBE_NUMBER(name##4, size)
TEXPROBE_NUMBERS(signed char, char, 1)
TEXPROBE_NUMBERS(unsigned char, uchar, 1)
TEXPROBE_NUMBERS(short, short, 2)
TEXPROBE_NUMBERS(unsigned short, ushort, 2)
TEXPROBE_NUMBERS(int, int, 4)
TEXPROBE_NUMBERS(unsigned, uint, 4)
TEXPROBE_NUMBERS(float, float, -4)
TEXPROBE_NUMBER(bool, 1)
TEXPROBE_NUMBER(long, 8)
TEXPROBE_NUMBER(unsigned long, 8)
TEXPROBE_NUMBER(long long, 8)
TEXPROBE_NUMBER(unsigned long long, 8)
TEXPROBE_NUMBER(double, -8)
TEXPROBE_NUMBER(double2, -8)

/// 1 for a pointer, 2 for what may be a handle, and 0 for any other value.
template <class T>
constexpr int role_of = 0;
template <class T>
constexpr int role_of<T*> = 1;
template <>
constexpr int role_of<unsigned long long> = 2;
template <class T>
constexpr int number_in<T*> = number_in<T>;

template <class T>
__device__ void describe_value() {
  asm volatile("// texprobe value %0 %1 %2" ::"n"(sizeof(T)), "n"(role_of<T>), "n"(number_in<T>));
}

template <class... T>
__device__ void describe_parameters(void (*)(T...)) {
  (describe_value<T>(), ...);
}

/// Whether `handle` is one of the launch's.
template <int Function, class T, int Mark = TEXPROBE_IMAGES>
__device__ __forceinline__ bool note(unsigned long long handle) {
  if constexpr (Mark == 0) {
    asm volatile("// texprobe stray");
    texprobe_stray = 1;
    return false;
  } else {
    if (handle >> 56 != Mark) return note<Function, T, Mark - 1>(handle);
    asm volatile("// texprobe fetch %0 %1 %2 %3" ::"n"(Mark), "n"(Function), "n"(number_in<T>),
                 "n"(sizeof(T)));
    return true;
  }
}

// With these reads set apart, any other read of a thread's position is one that no macro reaches.
#define TEXPROBE_OWN(type, name, special)                   \
  __device__ __forceinline__ type own_##name() {            \
    type p;                                                 \
    asm("mov.u32 %0, %%" special ".x; // own" : "=r"(p.x)); \
    asm("mov.u32 %0, %%" special ".y; // own" : "=r"(p.y)); \
    asm("mov.u32 %0, %%" special ".z; // own" : "=r"(p.z)); \
    return p;                                               \
  }
TEXPROBE_OWN(uint3, threadIdx, "tid")
TEXPROBE_OWN(uint3, blockIdx, "ctaid")
TEXPROBE_OWN(dim3, blockDim, "ntid")

#define TEXPROBE_SURVEY(name, number)                                              \
  template <class T, class... U>                                                   \
  __device__ __forceinline__ T name(unsigned long long handle, U... u) {           \
    return note<number, T>(handle) ? ::name<T>(handle & handle_bits, u...) : T{};  \
  }                                                                                \
  template <class T, class... U>                                                   \
  __device__ __forceinline__ void name(T* to, unsigned long long handle, U... u) { \
    *to = name<T>(handle, u...);                                                   \
  }

}  // namespace texprobe
