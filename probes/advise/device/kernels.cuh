#pragma once

// The kernels around a `pattern`, whose source comes before this. Each program is compiled with one
// of TEXPROBE_VARIANT, TEXPROBE_PLAIN and TEXPROBE_SURVEY.
namespace texprobe {

constexpr uint3 grid_threads{TEXPROBE_GRID};

using Result = decltype(pattern(uint3{}, Variant{VariantArguments{}}));
constexpr bool gives_floats(const float*) { return true; }
constexpr bool gives_floats(const float2*) { return true; }
constexpr bool gives_floats(const float4*) { return true; }
constexpr bool gives_floats(const void*) { return false; }
static_assert(gives_floats(static_cast<Result*>(nullptr)),
              "pattern must return float, float2 or float4");

__device__ inline unsigned own_number() { return (blockIdx.x * blockDim.x) + threadIdx.x; }

/// Reads `image` and the exact one at a random place, which is often just beyond an edge.
template <class Image>
__device__ void check_samples(const Image& image, const VariantArguments& a) {
  const auto along = [](unsigned axis, int side) {
    const unsigned draw = 0x40000000U + (own_number() * 8) + (2 * axis);
    const float edge = (noise(draw) * 6) - 3;
    const unsigned choice = scrambled(draw + 1) >> 30;
    return choice == 0 ? edge : choice == 1 ? edge + side : noise(draw) * side;
  };
  const float3 at{along(0, sides.x), along(1, sides.y), along(2, sides.z)};
  const float third = image_layers > 0 ? own_number() % sides.z : at.z;
  const Exact exact{a};
  const auto compare = [&](auto read) {
    const Channels got = read_at(at.x, at.y, third, [&](auto... c) { return read(image, c...); });
    const Channels due = read_at(at.x, at.y, third, [&](auto... c) { return read(exact, c...); });
    for (int c = 0; c < channels; ++c)
      atomicMax(&a.tally->sample_error, __float_as_uint(fabsf(got.of[c] - due.of[c])));
  };
  compare([](const auto& i, auto... c) { return i.point(c...); });
  if constexpr (Filter::TEXPROBE_FILTER != Filter::point)
    compare([](const auto& i, auto... c) { return i.linear(c...); });
}

extern "C" {

#ifdef TEXPROBE_SURVEY

/// It is never run. All that its PTX does is the source's own doing, so it only pretends to use the
/// result.
__global__ void texprobe_survey(const VariantArguments a, uint3 thread) {
  const Result result = pattern(thread, Variant{a});
  for (unsigned i = 0; i < sizeof(Result) / sizeof(float); ++i)
    asm volatile("// %0" ::"f"(reinterpret_cast<const float*>(&result)[i]));
}

#else

__device__ unsigned texprobe_result_floats = sizeof(Result) / sizeof(float);

/// One thread for each texel.
__global__ void texprobe_fill(const VariantArguments a) {
  const unsigned number = own_number();
  const unsigned row = number / sides.x;
  if (row >= sides.y * sides.z) return;
  const size_t place =
      (static_cast<size_t>((row / sides.y * a.slice) + (row % sides.y)) * a.pitch) +
      (number % sides.x);
  static_cast<Stored*>(a.memory)[place] = encoded(true_texel(number, a.smooth));
}

#endif
#ifdef TEXPROBE_VARIANT

__global__ void texprobe_pattern(const VariantArguments a) {
  const uint3 thread{own_number(), (blockIdx.y * blockDim.y) + threadIdx.y,
                     (blockIdx.z * blockDim.z) + threadIdx.z};
  if (thread.x >= grid_threads.x || thread.y >= grid_threads.y || thread.z >= grid_threads.z)
    return;
  const unsigned number = (((thread.z * grid_threads.y) + thread.y) * grid_threads.x) + thread.x;
  reinterpret_cast<Result*>(a.results)[number] = pattern(thread, Variant{a});
}

__global__ void texprobe_check_samples(const VariantArguments a) { check_samples(Variant{a}, a); }

#endif
#ifdef TEXPROBE_PLAIN

/// Any number of threads share the grid's work.
__global__ void texprobe_pattern(const VariantArguments a) {
  Tally tally{};
  for (unsigned number = own_number(); number < grid_threads.x * grid_threads.y * grid_threads.z;
       number += gridDim.x * blockDim.x) {
    const unsigned row = number / grid_threads.x;
    reinterpret_cast<Result*>(a.results)[number] =
        pattern(uint3{number % grid_threads.x, row % grid_threads.y, row / grid_threads.y},
                Variant{a, &tally});
  }
  atomicAdd(&a.tally->samples, tally.samples);
  atomicAdd(&a.tally->places, tally.places);
}

#endif
}

}  // namespace texprobe
