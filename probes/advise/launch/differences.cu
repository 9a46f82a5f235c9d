#include "probes/advise/launch/differences.cuh"

#include <cuda_fp16.h>

#include <algorithm>
#include <bit>

namespace texprobe::advise::launches {
namespace {

/// Kernels mark a missing result with FLT_MAX and the like, beside which every error is small.
constexpr double least_marker = 1e30;

constexpr unsigned word_bytes = sizeof(uint4);

template <class T>
__device__ double as_number(const uint4& word, unsigned index) {
  T number;
  memcpy(&number, reinterpret_cast<const char*>(&word) + (index * sizeof(T)), sizeof(T));
  return static_cast<double>(number);
}

__device__ double number_in(const uint4& word, unsigned index, Number type) {
  switch (type) {
    case Number::int8: return as_number<std::int8_t>(word, index);
    case Number::uint8: return as_number<std::uint8_t>(word, index);
    case Number::int16: return as_number<std::int16_t>(word, index);
    case Number::uint16: return as_number<std::uint16_t>(word, index);
    case Number::int32: return as_number<std::int32_t>(word, index);
    case Number::uint32: return as_number<std::uint32_t>(word, index);
    case Number::int64: return as_number<std::int64_t>(word, index);
    case Number::uint64: return as_number<std::uint64_t>(word, index);
    case Number::float16:
      return __half2float(
          __ushort_as_half(static_cast<unsigned short>(as_number<std::uint16_t>(word, index))));
    case Number::float32: return as_number<float>(word, index);
    default: return as_number<double>(word, index);
  }
}

/// Raises `largest` to the bits of each difference, which sort as the numbers do. Without `due`, it
/// compares with zeros, and passes over markers.
__global__ void largest_kernel(const uint4* got, const uint4* due, std::uint64_t words, Number type,
                               unsigned numbers, unsigned long long* largest) {
  double own = 0;
  for (std::uint64_t i = (blockIdx.x * blockDim.x) + threadIdx.x; i < words;
       i += gridDim.x * blockDim.x) {
    const uint4 a = got[i];
    const uint4 b = due == nullptr ? uint4{} : due[i];
    if (a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w) continue;
    // A double does not hold every whole number of 64 bits.
    if (type < Number::float16) own = fmax(own, 1.0);
    for (unsigned n = 0; n < numbers; ++n) {
      const double x = number_in(a, n, type);
      const double y = number_in(b, n, type);
      if (x == y || (isnan(x) && isnan(y))) continue;
      const double apart = isnan(x - y) ? INFINITY : fabs(x - y);
      if (due != nullptr || apart < least_marker) own = fmax(own, apart);
    }
  }
  if (own > 0) atomicMax(largest, static_cast<unsigned long long>(__double_as_longlong(own)));
}

}  // namespace

double share_apart(const char* got, const char* due, std::uint64_t bytes, Number type,
                   gpu::Buffer& scratch) {
  const auto largest_between = [&](const char* a, const char* b) {
    auto* const largest = gpu::zeroed<unsigned long long>(scratch, 1);
    largest_kernel<<<1024, 256>>>(
        reinterpret_cast<const uint4*>(a), reinterpret_cast<const uint4*>(b),
        (bytes + word_bytes - 1) / word_bytes, type, word_bytes / bytes_of(type), largest);
    return std::bit_cast<double>(gpu::download(largest, 1).front());
  };
  const double apart = largest_between(got, due);
  if (apart == 0) return 0;
  const double scale = largest_between(due, nullptr);
  return std::clamp(scale == 0 ? 1 : apart / scale, is_float(type) ? 0 : least_whole_difference,
                    no_comparison);
}

}  // namespace texprobe::advise::launches
