#include "probes/advise/launch/differences.cuh"

#include <cuda_fp16.h>

#include <algorithm>
#include <bit>

namespace texprobe::advise::launches {
namespace {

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

/// The bits of doubles, which sort as the numbers do.
struct Largest {
  unsigned long long difference;
  unsigned long long number;
};

__global__ void largest_kernel(const uint4* got, const uint4* due, std::uint64_t words, Number type,
                               unsigned numbers, Largest* largest) {
  double difference = 0;
  double number = 0;
  for (std::uint64_t i = (blockIdx.x * blockDim.x) + threadIdx.x; i < words;
       i += gridDim.x * blockDim.x) {
    const uint4 a = got[i];
    const uint4 b = due[i];
    if (a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w) continue;
    // A double does not hold every whole number of 64 bits.
    if (type < Number::float16) difference = fmax(difference, 1.0);
    for (unsigned n = 0; n < numbers; ++n) {
      const double x = number_in(a, n, type);
      const double y = number_in(b, n, type);
      if (x == y || (isnan(x) && isnan(y))) continue;
      difference = fmax(difference, isnan(x - y) ? INFINITY : fabs(x - y));
      if (isfinite(y)) number = fmax(number, fabs(y));
    }
  }
  if (difference == 0) return;
  atomicMax(&largest->difference,
            static_cast<unsigned long long>(__double_as_longlong(difference)));
  atomicMax(&largest->number, static_cast<unsigned long long>(__double_as_longlong(number)));
}

}  // namespace

double share_apart(const char* got, const char* due, std::uint64_t bytes, Number type,
                   gpu::Buffer& scratch) {
  auto* const on_gpu = gpu::zeroed<Largest>(scratch, 1);
  largest_kernel<<<1024, 256>>>(
      reinterpret_cast<const uint4*>(got), reinterpret_cast<const uint4*>(due),
      (bytes + word_bytes - 1) / word_bytes, type, word_bytes / bytes_of(type), on_gpu);
  const Largest largest = gpu::download(on_gpu, 1).front();
  if (largest.difference == 0) return 0;
  const auto apart = std::bit_cast<double>(largest.difference);
  if (std::isinf(apart)) return no_comparison;
  return std::clamp(apart / std::max(apart, std::bit_cast<double>(largest.number)),
                    is_float(type) ? 1e-9 : least_whole_difference, 1.0);
}

}  // namespace texprobe::advise::launches
