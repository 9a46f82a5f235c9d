// Plain kernels written apart from `texprobe advise`, whose ranking they check.
#include <cuda_runtime.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <random>
#include <source_location>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

constexpr int grid_side = 4096, volume_side = 256;
constexpr int image_side = 2048, rotated_side = 1446, angles = 32;
constexpr int rays_side = 512, steps = 128;
constexpr int particles = 524288, neighbours = 32, reach = 4096;

void check(cudaError_t status, std::source_location at = std::source_location::current()) {
  if (status != cudaSuccess)
    throw std::runtime_error("line " + std::to_string(at.line()) + ": " +
                             cudaGetErrorString(status));
}

template <int side>
struct Global {
  float* data;
  __device__ float operator()(int x, int y = 0, int z = 0) const {
    return data[x + side * (y + side * z)];
  }
};
template <int side>
struct Ldg {
  const float* data;
  __device__ float operator()(int x, int y = 0, int z = 0) const {
    return __ldg(&data[x + side * (y + side * z)]);
  }
};
template <int side>
struct Tex1d {
  cudaTextureObject_t texture;
  __device__ float operator()(int x, int y = 0, int z = 0) const {
    return tex1Dfetch<float>(texture, x + side * (y + side * z));
  }
};
struct Tex {
  cudaTextureObject_t texture;
  __device__ float operator()(float x, float y) const {
    return tex2D<float>(texture, x + 0.5F, y + 0.5F);
  }
  __device__ float operator()(float x, float y, float z) const {
    return tex3D<float>(texture, x + 0.5F, y + 0.5F, z + 0.5F);
  }
};

__device__ float mix(float a, float b, float t) { return a + t * (b - a); }

// No clamp: every sample of rotate and raymarch lies inside the data.
template <class Read>
struct Bilinear {
  Read read;
  __device__ float operator()(float x, float y) const {
    const int i = floorf(x);
    const int j = floorf(y);
    return mix(mix(read(i, j), read(i + 1, j), x - i),
               mix(read(i, j + 1), read(i + 1, j + 1), x - i), y - j);
  }
};
template <class Read>
struct Trilinear {
  Read read;
  __device__ float operator()(float x, float y, float z) const {
    const int i = floorf(x);
    const int j = floorf(y);
    const int k = floorf(z);
    const auto row = [&](int v, int w) { return mix(read(i, v, w), read(i + 1, v, w), x - i); };
    return mix(mix(row(j, k), row(j + 1, k), y - j), mix(row(j, k + 1), row(j + 1, k + 1), y - j),
               z - k);
  }
};

template <class Read>
__device__ int clamped(Read /*read*/, int i, int side) {
  return min(max(i, 0), side - 1);
}
// The texture unit clamps by itself.
__device__ int clamped(Tex /*read*/, int i, int /*side*/) { return i; }

template <class Read>
__global__ void stencil2d(Read read, float* out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const auto c = [&](int i) { return clamped(read, i, grid_side); };
  const float sum =
      read(x, y) + read(c(x - 1), y) + read(c(x + 1), y) + read(x, c(y - 1)) + read(x, c(y + 1));
  out[y * grid_side + x] = sum * (1.0F / 5);
}

template <class Read>
__global__ void stencil3d(Read read, float* out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int z = blockIdx.z;
  const auto c = [&](int i) { return clamped(read, i, volume_side); };
  const float sum = read(x, y, z) + read(c(x - 1), y, z) + read(c(x + 1), y, z) +
                    read(x, c(y - 1), z) + read(x, c(y + 1), z) + read(x, y, c(z - 1)) +
                    read(x, y, c(z + 1));
  out[(z * volume_side + y) * volume_side + x] = sum * (1.0F / 7);
}

__constant__ float2 turns[angles];  // NOLINT(modernize-avoid-c-arrays): std::array is host-only.

template <class Sample>
__global__ void rotate(Sample sample, float* out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= rotated_side || y >= rotated_side) return;
  const float centre = (image_side - 1) / 2.0F;
  const float dx = x - (rotated_side - 1) / 2.0F;
  const float dy = y - (rotated_side - 1) / 2.0F;
  float sum = 0;
  for (const float2 turn : turns)
    sum += sample(centre + dx * turn.x - dy * turn.y, centre + dx * turn.y + dy * turn.x);
  out[y * rotated_side + x] = sum / angles;
}

template <class Sample>
__global__ void raymarch(Sample sample, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int j = blockIdx.y * blockDim.y + threadIdx.y;
  const float centre = (volume_side - 1) / 2.0F;
  const float scale = 153.0F / 3;
  const float a = (i + 0.5F) / rays_side - 0.5F;
  const float b = (j + 0.5F) / rays_side - 0.5F;
  float sum = 0;
  for (int k = 0; k < steps; ++k) {
    const float c = (k + 0.5F) / steps - 0.5F;
    sum += sample(centre + scale * (2 * a - b + 2 * c), centre + scale * (2 * a + 2 * b - c),
                  centre + scale * (2 * b - a + 2 * c));
  }
  out[j * rays_side + i] = sum / steps;
}

template <class Read>
__global__ void gather(Read read, const int* list, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < neighbours; ++k) sum += read(list[k * particles + i]);
  out[i] = sum / neighbours;
}

// Nothing on the device is freed: it all comes to under 1 GiB and goes with the process.
template <class T>
T* upload(const std::vector<T>& values) {
  T* data = nullptr;
  check(cudaMalloc(&data, values.size() * sizeof(T)));
  check(cudaMemcpy(data, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  return data;
}

cudaTextureObject_t bind(const cudaResourceDesc& resource, cudaTextureFilterMode filter) {
  cudaTextureDesc description{};
  std::ranges::fill(description.addressMode, cudaAddressModeClamp);
  description.filterMode = filter;
  cudaTextureObject_t texture = 0;
  check(cudaCreateTextureObject(&texture, &resource, &description, nullptr));
  return texture;
}
Tex point(const cudaResourceDesc& resource) { return {bind(resource, cudaFilterModePoint)}; }
Tex linear(const cudaResourceDesc& resource) { return {bind(resource, cudaFilterModeLinear)}; }

template <int side, int rank>
struct Input {
  static constexpr size_t height = rank > 1 ? side : 1, depth = rank > 2 ? side : 1;
  Global<side> global{};
  Ldg<side> ldg{};
  Tex1d<side> tex1d{};
  cudaResourceDesc pitched{.resType = cudaResourceTypePitch2D};
  cudaResourceDesc array{.resType = cudaResourceTypeArray};

  explicit Input(std::mt19937& random) {
    std::vector<float> values(side * height * depth);
    std::ranges::generate(values, [&] { return std::uniform_real_distribution<float>()(random); });
    float* data = upload(values);
    const auto format = cudaCreateChannelDesc<float>();
    cudaResourceDesc flat{.resType = cudaResourceTypeLinear};
    flat.res.linear = {data, format, values.size() * sizeof(float)};
    global = {data};
    ldg = {data};
    tex1d = {bind(flat, cudaFilterModePoint)};
    if constexpr (rank == 2) {
      void* rows = nullptr;
      size_t pitch = 0;
      check(cudaMallocPitch(&rows, &pitch, side * sizeof(float), height));
      check(cudaMemcpy2D(rows, pitch, data, side * sizeof(float), side * sizeof(float), height,
                         cudaMemcpyDefault));
      pitched.res.pitch2D = {rows, format, side, height, pitch};
    }
    if constexpr (rank > 1) {
      check(
          cudaMalloc3DArray(&array.res.array.array, &format, {side, height, rank > 2 ? depth : 0}));
      const cudaMemcpy3DParms copy{.srcPtr = {data, side * sizeof(float), side, height},
                                   .dstArray = array.res.array.array,
                                   .extent = {side, height, depth},
                                   .kind = cudaMemcpyDeviceToDevice};
      check(cudaMemcpy3D(&copy));
    }
  }
};

float median_microseconds(const auto& launch) {
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  const auto batch_ms = [&](int launches) {
    check(cudaEventRecord(start));
    for (int i = 0; i < launches; ++i) launch();
    check(cudaGetLastError());
    check(cudaEventRecord(stop));
    check(cudaEventSynchronize(stop));
    float ms = 0;
    check(cudaEventElapsedTime(&ms, start, stop));
    return ms;
  };
  batch_ms(100);
  int launches = 4;
  // Twice the 1 ms wanted, so that a faster batch still lasts that long.
  while (batch_ms(launches) < 2) launches *= 2;
  std::array<float, 9> times{};
  for (float& time : times) time = 1000 * batch_ms(launches) / launches;
  check(cudaEventDestroy(start));
  check(cudaEventDestroy(stop));
  std::ranges::sort(times);
  return times[times.size() / 2];
}

// The first variant run becomes the reference for the others.
auto variants(const std::string& pattern, size_t outputs, auto launch) {
  return [=, out = upload(std::vector<float>(outputs)), reference = std::vector<float>()](
             const std::string& path, const std::string& filter, auto read) mutable {
    const std::string name = pattern + "," + path + "," + filter;
    // All ones is a NaN, so an output left unwritten cannot agree.
    check(cudaMemset(out, 0xFF, outputs * sizeof(float)));
    const float time = median_microseconds([&] { launch(read, out); });
    std::vector<float> result(outputs);
    check(cudaMemcpy(result.data(), out, outputs * sizeof(float), cudaMemcpyDeviceToHost));
    if (reference.empty()) reference = result;
    const float tolerance = filter == "linear" ? 2e-2F : 1e-4F;
    for (size_t i = 0; i < outputs; ++i)
      if (!(std::abs(result[i] - reference[i]) <= tolerance))
        throw std::runtime_error(name + ": output " + std::to_string(i) + " is " +
                                 std::to_string(result[i]) + ", global gave " +
                                 std::to_string(reference[i]));
    std::printf("%s,%.2f\n", name.c_str(), time);
  };
}

constexpr dim3 block(32, 8);
dim3 blocks(unsigned side, unsigned depth = 1) {
  return {(side + block.x - 1) / block.x, (side + block.y - 1) / block.y, depth};
}

void time_stencil2d(const Input<grid_side, 2>& in) {
  auto run = variants("stencil2d", grid_side * grid_side, [](auto read, float* out) {
    stencil2d<<<blocks(grid_side), block>>>(read, out);
  });
  run("global", "point", in.global);
  run("ldg", "point", in.ldg);
  run("tex1d", "point", in.tex1d);
  run("pitch2d", "point", point(in.pitched));
  run("array2d", "point", point(in.array));
}

void time_stencil3d(const Input<volume_side, 3>& in) {
  auto run =
      variants("stencil3d", volume_side * volume_side * volume_side, [](auto read, float* out) {
        stencil3d<<<blocks(volume_side, volume_side), block>>>(read, out);
      });
  run("global", "point", in.global);
  run("ldg", "point", in.ldg);
  run("tex1d", "point", in.tex1d);
  run("array3d", "point", point(in.array));
}

void time_rotate(const Input<image_side, 2>& in) {
  std::array<float2, angles> table{};
  for (int k = 0; k < angles; ++k) {
    const float angle = k * std::numbers::pi_v<float> / angles;
    table[k] = {std::cos(angle), std::sin(angle)};
  }
  check(cudaMemcpyToSymbol(turns, table.data(), sizeof(table)));
  auto run = variants("rotate", rotated_side * rotated_side, [](auto sample, float* out) {
    rotate<<<blocks(rotated_side), block>>>(sample, out);
  });
  run("global", "manual", Bilinear{in.global});
  run("ldg", "manual", Bilinear{in.ldg});
  run("tex1d", "manual", Bilinear{in.tex1d});
  run("pitch2d", "manual", Bilinear{point(in.pitched)});
  run("array2d", "manual", Bilinear{point(in.array)});
  run("pitch2d", "linear", linear(in.pitched));
  run("array2d", "linear", linear(in.array));
}

void time_raymarch(const Input<volume_side, 3>& in) {
  auto run = variants("raymarch", rays_side * rays_side, [](auto sample, float* out) {
    raymarch<<<blocks(rays_side), block>>>(sample, out);
  });
  run("global", "manual", Trilinear{in.global});
  run("ldg", "manual", Trilinear{in.ldg});
  run("tex1d", "manual", Trilinear{in.tex1d});
  run("array3d", "manual", Trilinear{point(in.array)});
  run("array3d", "linear", linear(in.array));
}

void time_gather(const Input<particles, 1>& in, std::mt19937& random) {
  std::uniform_int_distribution<int> offset(-reach, reach);
  std::vector<int> indices(neighbours * particles);
  for (int i = 0; i < neighbours * particles; ++i)
    indices[i] = (i + offset(random) + particles) % particles;
  auto run = variants("gather", particles, [list = upload(indices)](auto read, float* out) {
    gather<<<particles / 256, 256>>>(read, list, out);
  });
  run("global", "point", in.global);
  run("ldg", "point", in.ldg);
  run("tex1d", "point", in.tex1d);
}

}  // namespace

int main() try {
  std::mt19937 random;  // NOLINT(bugprone-random-generator-seed): every run reads the same data.
  const Input<volume_side, 3> volume(random);
  std::puts("pattern,path,filter,microseconds");
  time_stencil2d(Input<grid_side, 2>(random));
  time_stencil3d(volume);
  time_rotate(Input<image_side, 2>(random));
  time_raymarch(volume);
  time_gather(Input<particles, 1>(random), random);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "plain_kernels: %s\n", error.what());
  return 1;
}
