#pragma once

// The kernels around a `pattern`, whose source comes before this. Each program is compiled with one
// of TEXPROBE_VARIANT, _PLAIN, _SURVEY, _FILL, _RIVALS and _WATCHING.
namespace texprobe {

#ifdef TEXPROBE_PLAIN
using Variant = Image<true>;
#elif defined TEXPROBE_WATCHING
/// An image that tells watching.cuh the line of each call.
struct Variant : Image<false> {
  struct Line {
    unsigned long long number;
  };

  __device__ explicit Variant(const VariantArguments& a) : Image{a}, arguments{a} {}

  __device__ Image at(Line line) const {
    VariantArguments marked = arguments;
    marked.object |= 1ULL << 56 | (line.number & 0xFFFF) << 40;
    return Image{marked};
  }

#define TEXPROBE_AT_LINE(name)                                                                    \
  __device__ auto name(auto x, Line line = {__builtin_LINE()}) const { return at(line).name(x); } \
  __device__ auto name(auto x, auto y, Line line = {__builtin_LINE()}) const {                    \
    return at(line).name(x, y);                                                                   \
  }                                                                                               \
  __device__ auto name(auto x, auto y, auto z, Line line = {__builtin_LINE()}) const {            \
    return at(line).name(x, y, z);                                                                \
  }
  TEXPROBE_AT_LINE(point)
  TEXPROBE_AT_LINE(linear)

  VariantArguments arguments;
};
#else
using Variant = Image<false>;
#endif

using Result = decltype(pattern(uint3{}, Variant{VariantArguments{}}));
constexpr bool gives_floats(const float*) { return true; }
constexpr bool gives_floats(const float2*) { return true; }
constexpr bool gives_floats(const float4*) { return true; }
constexpr bool gives_floats(const void*) { return false; }
static_assert(gives_floats(static_cast<Result*>(nullptr)),
              "pattern must return float, float2 or float4");

__device__ inline unsigned own_number() { return (blockIdx.x * blockDim.x) + threadIdx.x; }

/// Reads `image` at a random place, which is often just beyond an edge.
template <class Image>
__device__ void check_samples(const Image& image, VariantArguments a) {
  // The image holds noise. Saying so leaves less to compile.
  a.noisy = true;
  const auto along = [](unsigned axis, int side) {
    const unsigned draw = 0x40000000U + (own_number() * 8) + (2 * axis);
    const float edge = (noise(draw) * 6) - 3;
    const unsigned choice = scrambled(draw + 1) >> 30;
    // Fused with a later sum, this product would round differently for the two sides.
    return choice == 0 ? edge : choice == 1 ? edge + side : __fmul_rn(noise(draw), side);
  };
  float3 at{along(0, sides.x), image_axes > 1 ? along(1, sides.y) : 0,
            image_axes > 2 ? along(2, sides.z) : 0};
  if (image_layers > 0) at.z = own_number() % sides.z;
  const auto compare = [&](float3 due_at, auto read) {
    const Channels got = read_at(at.x, at.y, at.z, read);
    for (int c = 0; c < channels; ++c)
      atomicMax(&a.tally->sample_error,
                __float_as_uint(fabsf(got.of[c] - true_sample(a, due_at, c))));
  };
  compare({floorf(at.x + 0.5F), floorf(at.y + 0.5F), floorf(at.z + 0.5F)},
          [&](auto... c) { return image.point(c...); });
  if constexpr (interpolates) compare(at, [&](auto... c) { return image.linear(c...); });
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

#endif
#ifdef TEXPROBE_FILL

/// Any number of threads share the texels.
__global__ void texprobe_fill(const VariantArguments a) {
  constexpr size_t texels = static_cast<size_t>(sides.x) * sides.y * sides.z;
  for (size_t number = own_number(); number < texels; number += gridDim.x * blockDim.x) {
    const size_t row = number / sides.x;
    const int3 at = make_int3(number % sides.x, row % sides.y, row / sides.y);
    const size_t place = (((static_cast<size_t>(at.z) * a.slice) + at.y) * a.pitch) + at.x;
    Coding<kind>::Type parts[channels];
    for (int c = 0; c < channels; ++c) parts[c] = Coding<kind>::encoded(true_value(a, at, c));
    static_cast<advised::Stored*>(a.memory)[place] = same_bits<advised::Stored>(parts);
  }
}

#endif
#ifdef TEXPROBE_RIVALS

__global__ void __launch_bounds__(TEXPROBE_RIVALS)
    texprobe_rivals(const VariantArguments a, const RivalPlan plan) {
  uint3 thread;
  bool within = false;
  beside(
      plan, [&] { within = advised::start_thread(reads_from(a), thread); },
      [&] {
        if (within)
          reinterpret_cast<Result*>(a.results)[advised::number_of(thread)] =
              pattern(thread, Variant{a});
      });
}

#endif
#if defined TEXPROBE_VARIANT || defined TEXPROBE_WATCHING

__global__ void texprobe_pattern(const VariantArguments a) {
  uint3 thread;
  if (!advised::start_thread(reads_from(a), thread)) return;
  reinterpret_cast<Result*>(a.results)[advised::number_of(thread)] = pattern(thread, Variant{a});
}

#endif
#ifdef TEXPROBE_VARIANT

__global__ void texprobe_check_samples(const VariantArguments a) {
  uint3 unused;
  advised::start_thread(reads_from(a), unused);
  check_samples(Variant{a}, a);
}

#endif
#ifdef TEXPROBE_PLAIN

/// Any number of threads share the grid's work.
__global__ void texprobe_pattern(const VariantArguments a) {
  constexpr uint3 grid_threads = advised::threads;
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
