// Kernels with each kind of limit, for limits.sh. It captures each case into a folder of its name,
// prints that name with the kernel's, and runs it twice, so that a profiler can read the second
// run. With `relieve`, it prints the microseconds of each case that may need DRAM, and of the same
// work on data that fit into L2. Usage: limit_kernels [capture|relieve]

#include <cstdio>
#include <map>
#include <string>
#include <texprobe/capture.cuh>
#include <vector>

namespace {

__device__ int thread_x() { return static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x); }
__device__ int thread_y() { return static_cast<int>((blockIdx.y * blockDim.y) + threadIdx.y); }

__device__ unsigned mixed(unsigned bits) {
  bits *= 0x9E3779B1U;
  return bits ^ (bits >> 15U);
}

__global__ void rotate(cudaTextureObject_t image, float* out, int side, float zoom, int angles) {
  const int half = side / 2;
  const float x = zoom * static_cast<float>(thread_x() - half);
  const float y = zoom * static_cast<float>(thread_y() - half);
  const float centre = zoom * static_cast<float>(side) * 0.71F;
  float2 at{x, y};
  float sum = 0;
  for (int i = 0; i < angles; ++i) {
    sum += tex2D<float>(image, centre + at.x, centre + at.y);
    at = {(0.9952F * at.x) - (0.098F * at.y), (0.098F * at.x) + (0.9952F * at.y)};
  }
  out[(thread_y() * side) + thread_x()] = sum;
}

__global__ void flow(cudaTextureObject_t field, float4* out, int side, float step, int steps) {
  float2 at{static_cast<float>(thread_x()) + 0.5F, static_cast<float>(thread_y()) + 0.5F};
  float4 value{};
  for (int i = 0; i < steps; ++i) {
    value = tex2D<float4>(field, at.x, at.y);
    at = {at.x + (step * (value.x - value.z)), at.y + (step * (value.y - value.w))};
  }
  out[(thread_y() * side) + thread_x()] = value;
}

__global__ void tone(cudaTextureObject_t image, float* out, int side, int rounds) {
  auto value = tex2D<float>(image, thread_x(), thread_y());
  for (int i = 0; i < rounds; ++i) value = (3.7F * value * (1 - value)) + 0.001F;
  out[(thread_y() * side) + thread_x()] = value;
}

__global__ void gather(cudaTextureObject_t list, float* out, int side, unsigned mask, int reads) {
  const int own = (thread_y() * side) + thread_x();
  unsigned bits = mixed(own);
  float sum = 0;
  for (int i = 0; i < reads; ++i) {
    bits = (bits * 1664525) + 1013904223;
    sum += tex1Dfetch<float>(list, static_cast<int>(bits >> 4U & mask));
  }
  out[own] = sum;
}

__global__ void walk(cudaTextureObject_t image, float* out, int side, float reach, int steps) {
  float2 at{static_cast<float>(thread_x()), static_cast<float>(thread_y())};
  for (int i = 0; i < steps; ++i) {
    const auto value = tex2D<float>(image, at.x, at.y);
    at = {at.y + (reach * value), at.x};
    if (at.x > 1000) at.x -= 1000;
  }
  out[(thread_y() * side) + thread_x()] = at.x;
}

__global__ void window(cudaTextureObject_t image, const float* weights, float* out, int side,
                       int stride, int taps) {
  const auto centre = tex2D<float>(image, thread_x(), thread_y());
  float sum = 0;
  for (int i = 0; i < taps; ++i)
    sum += centre * weights[((thread_x() % 32 * stride) + i + (thread_y() % 4 * 32)) % 4096];
  out[(thread_y() * side) + thread_x()] = sum;
}

// These played no part in making the method.

__global__ void march(cudaTextureObject_t volume, float* out, int side, float zoom, int across) {
  const float u = zoom * static_cast<float>(thread_x());
  const float v = zoom * static_cast<float>(thread_y());
  float sum = 0;
  for (int i = 0; i < 256; ++i) {
    const float t = static_cast<float>(i) + 0.3F;
    sum += across != 0 ? tex3D<float>(volume, t, v, u) : tex3D<float>(volume, u, v, t);
  }
  out[(thread_y() * side) + thread_x()] = sum;
}

__global__ void bilateral(cudaTextureObject_t image, float* out, int side, int radius, int exact) {
  const auto centre = tex2D<float>(image, thread_x(), thread_y());
  float sum = 0;
  float total = 0;
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dx = -radius; dx <= radius; ++dx) {
      const auto value = tex2D<float>(image, thread_x() + dx, thread_y() + dy);
      const float apart = fabsf(value - centre);
      const float weight = exact != 0 ? powf(0.3F, apart) : 1 - apart;
      sum += weight * value;
      total += weight;
    }
  }
  out[(thread_y() * side) + thread_x()] = sum / total;
}

__global__ void shrink(cudaTextureObject_t image, float* out, int side, int factor, int passes) {
  float sum = 0;
  for (int i = 0; i < passes; ++i)
    sum += tex2D<float>(image, ((thread_x() + (i * 97)) % side) * factor,
                        ((thread_y() + (i * 61)) % side) * factor);
  out[(thread_y() * side) + thread_x()] = sum;
}

// These were written without sight of the rules that name a limit.

/// CT back projection from a sinogram of 2048 bins a view. A source at 0 means parallel rays.
__global__ void backproject(cudaTextureObject_t sinogram, float* out, int side, float source,
                            int views) {
  const float x = (static_cast<float>(thread_x()) / static_cast<float>(side)) - 0.5F;
  const float y = (static_cast<float>(thread_y()) / static_cast<float>(side)) - 0.5F;
  const float turn = 6.2831853F / static_cast<float>(views);
  float sum = 0;
  for (int view = 0; view < views; ++view) {
    const auto row = static_cast<float>(view);
    float2 ray{__cosf(turn * row), __sinf(turn * row)};
    float scale = 1;
    if (source != 0) {
      sincosf(turn * row, &ray.y, &ray.x);
      scale = source / (source + (y * ray.x) - (x * ray.y));
    }
    const float bin = 1024 + (1024 * scale * ((x * ray.x) + (y * ray.y)));
    sum += scale * scale * tex2D<float>(sinogram, bin, row + 0.5F);
  }
  out[(thread_y() * side) + thread_x()] = sum;
}

/// Block matching: each thread finds the shift at which its 4 by 4 patch differs least.
__global__ void match(cudaTextureObject_t before, cudaTextureObject_t after, int* out, int side,
                      int spacing, int range) {
  const int x = thread_x() * spacing;
  const int y = thread_y() * spacing;
  const auto row_of = [](int i) { return i / 4; };
  float patch[16];  // NOLINT(*-c-arrays): plain nvcc has no std::array in a kernel.
  for (int i = 0; i < 16; ++i) patch[i] = tex2D<float>(before, x + (i % 4), y + row_of(i));
  float least = 16;
  int best = 0;
  for (int dy = -range; dy <= range; ++dy) {
    for (int dx = -range; dx <= range; ++dx) {
      float cost = 0;
      for (int i = 0; i < 16; ++i)
        cost += fabsf(patch[i] - tex2D<float>(after, x + dx + (i % 4), y + dy + row_of(i)));
      if (cost < least) best = (dy * 256) + dx;
      least = fminf(least, cost);
    }
  }
  out[(thread_y() * side) + thread_x()] = best;
}

/// A chroma key: each colour's opacity comes from a 3D lookup table.
__global__ void key(cudaTextureObject_t image, cudaTextureObject_t table, float* out, int side,
                    float entries) {
  const auto colour = tex2D<float4>(image, thread_x(), thread_y());
  out[(thread_y() * side) + thread_x()] =
      colour.w * tex3D<float>(table, entries * colour.x, entries * colour.y, entries * colour.z);
}

/// A median filter of 32 levels, with a histogram for each thread. The pitch is 32 or 33.
__global__ void median(cudaTextureObject_t image, int* out, int side, int radius, int pitch) {
  __shared__ int histograms[256 * 33];  // NOLINT(*-c-arrays)
  int* counts = &histograms[((threadIdx.y * 16) + threadIdx.x) * pitch];
  for (int i = 0; i < 32; ++i) counts[i] = 0;
  for (int dy = -radius; dy <= radius; ++dy)
    for (int dx = -radius; dx <= radius; ++dx)
      ++counts[static_cast<int>(32 * tex2D<float>(image, thread_x() + dx, thread_y() + dy))];
  int level = 0;
  for (int below = counts[0]; below <= 2 * radius * (radius + 1);) below += counts[++level];
  out[(thread_y() * side) + thread_x()] = level;
}

/// Ambient occlusion from a depth image, with taps on a spiral that each pixel turns its own way.
__global__ void occlude(cudaTextureObject_t depths, float* out, int side, float radius, int taps) {
  const int own = (thread_y() * side) + thread_x();
  const float2 at{static_cast<float>(thread_x()) + 0.5F, static_cast<float>(thread_y()) + 0.5F};
  const auto depth = tex2D<float>(depths, at.x, at.y);
  const float start = static_cast<float>(mixed(own) % 1024) / 163;
  float shade = 0;
  for (int i = 0; i < taps; ++i) {
    const float reach = radius * sqrtf(static_cast<float>(i + 1) / static_cast<float>(taps));
    float2 way{};
    sincosf(start + (2.39996F * static_cast<float>(i)), &way.y, &way.x);
    const float rise = depth - tex2D<float>(depths, at.x + (reach * way.x), at.y + (reach * way.y));
    shade += fmaxf(rise, 0) * rsqrtf((rise * rise) + (reach * reach));
  }
  out[own] = 1 - (shade / static_cast<float>(taps));
}

std::string mode;

/// Floats from 0 to 1 that vary slowly, or else noise.
std::vector<float> values_for(size_t count, size_t row, bool noise) {
  std::vector<float> values(count);
  unsigned bits = 1;
  for (size_t i = 0; i < count; ++i) {
    bits = (bits * 1664525) + 1013904223;
    const size_t level = noise ? bits >> 22U : ((i % row) + (3 * (i / row))) % 1024;
    values[i] = static_cast<float>(level) / 1024;
  }
  return values;
}

template <class T = float>
T* floats(size_t count) {
  T* memory = nullptr;
  cudaMalloc(&memory, count * sizeof(T));
  cudaMemset(memory, 0, count * sizeof(T));
  return memory;
}

cudaTextureObject_t texture_over(const cudaResourceDesc& resource, bool filtered) {
  cudaTextureDesc sampling{};
  sampling.filterMode = filtered ? cudaFilterModeLinear : cudaFilterModePoint;
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
  return texture;
}

template <class Texel = float>
cudaTextureObject_t image_of(size_t side, bool filtered, bool noise = false, size_t depth = 0) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>();
  const size_t row = side * sizeof(Texel) / sizeof(float);
  cudaMemcpy3DParms copy{};
  cudaMalloc3DArray(&copy.dstArray, &format, {side, side, depth});
  copy.extent = {side, side, depth == 0 ? 1 : depth};
  std::vector<float> values = values_for(row * side * copy.extent.depth, row, noise);
  copy.srcPtr = {values.data(), row * sizeof(float), side, side};
  copy.kind = cudaMemcpyDefault;
  cudaMemcpy3D(&copy);
  cudaResourceDesc resource{};
  resource.res.array.array = copy.dstArray;
  return texture_over(resource, filtered);
}

cudaTextureObject_t list_of(size_t count) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {floats(count), cudaCreateChannelDesc<float>(), count * sizeof(float)};
  return texture_over(resource, false);
}

const dim3 block(16, 16);

/// Of the second of two runs.
template <class... Parameters, class... Arguments>
float microseconds_of(void (*kernel)(Parameters...), dim3 grid, Arguments... arguments) {
  cudaEvent_t start = nullptr;
  cudaEvent_t end = nullptr;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  kernel<<<grid, block>>>(arguments...);
  cudaEventRecord(start);
  kernel<<<grid, block>>>(arguments...);
  cudaEventRecord(end);
  cudaEventSynchronize(end);
  float milliseconds = 0;
  cudaEventElapsedTime(&milliseconds, start, end);
  return 1000 * milliseconds;
}

std::map<std::string, float> times_us;

template <class... Parameters, class... Arguments>
void run(const std::string& name, void (*kernel)(Parameters...), int side, Arguments... arguments) {
  const dim3 grid(side / 16, side / 16);
  if (mode == "capture") {
    std::printf("%s %s\n", name.c_str(), name.substr(0, name.find('-')).c_str());
    texprobe::capture(name, grid, block, Parameters(arguments)...);
  }
  times_us[name] = microseconds_of(kernel, grid, arguments...);
}

/// No kernel looks at its z, so `repeats` along it make up for a smaller `side`.
template <class... Parameters, class... Arguments>
void relieve(const std::string& name, void (*kernel)(Parameters...), int side, int repeats,
             Arguments... arguments) {
  std::printf("%s %.1f %.1f\n", name.c_str(), times_us.at(name),
              microseconds_of(kernel, dim3(side / 16, side / 16, repeats), arguments...));
}

void relieve_dram() {
  relieve("flow-once", flow, 512, 64, image_of<float4>(512, false), floats<float4>(1 << 18), 512,
          1.F, 1);
  relieve("tone-none", tone, 1024, 64, image_of(1024, false), floats(1 << 20), 1024, 0);
  relieve("gather-far", gather, 1024, 1, list_of(1 << 21), floats(1 << 20), 1024, (1U << 21) - 1,
          16);
  relieve("shrink-large", shrink, 512, 64, image_of(1024, false), floats(1 << 18), 512, 2, 2);
  relieve("key-smooth", key, 512, 64, image_of<float4>(512, false), image_of(33, true, false, 33),
          floats(1 << 18), 512, 33.F);
  relieve("key-fine", key, 512, 16, image_of<float4>(512, false, true),
          image_of(112, true, false, 112), floats(1 << 18), 512, 112.F);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc > 1) mode = argv[1];
  run("rotate-near", rotate, 1024, image_of(1024, true), floats(1 << 20), 1024, 0.5F, 64);
  run("rotate-wide", rotate, 1024, image_of(2944, true), floats(1 << 20), 1024, 2.F, 32);
  run("rotate-far", rotate, 1024, image_of(8192, true), floats(1 << 20), 1024, 5.6F, 8);
  run("flow-smooth", flow, 1024, image_of<float4>(1024, true), floats<float4>(1 << 20), 1024, 1.F,
      32);
  run("flow-noise", flow, 1024, image_of<float4>(1024, false, true), floats<float4>(1 << 20), 1024,
      3.F, 32);
  run("flow-once", flow, 4096, image_of<float4>(4096, false), floats<float4>(1 << 24), 4096, 1.F,
      1);
  run("tone-none", tone, 8192, image_of(8192, false), floats(1 << 26), 8192, 0);
  run("tone-some", tone, 2048, image_of(2048, false), floats(1 << 22), 2048, 100);
  run("tone-much", tone, 1024, image_of(1024, false), floats(1 << 20), 1024, 2000);
  run("gather-near", gather, 1024, list_of(1 << 13), floats(1 << 20), 1024, (1U << 13) - 1, 64);
  run("gather-wide", gather, 1024, list_of(1 << 22), floats(1 << 20), 1024, (1U << 22) - 1, 32);
  run("gather-far", gather, 1024, list_of(1 << 26), floats(1 << 20), 1024, (1U << 26) - 1, 16);
  run("walk-few", walk, 64, image_of(1024, false), floats(1 << 12), 64, 1.F, 2000);
  run("walk-some", walk, 176, image_of(1024, false), floats(1 << 16), 176, 30.F, 1000);
  run("walk-many", walk, 1008, image_of(1024, false), floats(1 << 20), 1008, 0.01F, 64);
  run("window-rows", window, 1024, image_of(1024, false), floats(4096), floats(1 << 20), 1024, 1,
      256);
  run("window-strided", window, 1024, image_of(1024, false), floats(4096), floats(1 << 20), 1024, 8,
      128);
  run("window-columns", window, 1024, image_of(1024, false), floats(4096), floats(1 << 20), 1024,
      32, 64);

  const cudaTextureObject_t volume = image_of(256, true, false, 256);
  run("march-along", march, 512, volume, floats(1 << 18), 512, 0.5F, 0);
  run("march-across", march, 512, volume, floats(1 << 18), 512, 0.5F, 1);
  run("march-few", march, 48, volume, floats(1 << 18), 48, 5.F, 0);
  run("bilateral-plain", bilateral, 1024, image_of(1024, false), floats(1 << 20), 1024, 4, 0);
  run("bilateral-exact", bilateral, 1024, image_of(1024, false), floats(1 << 20), 1024, 4, 1);
  run("bilateral-small", bilateral, 4096, image_of(4096, false), floats(1 << 24), 4096, 1, 0);
  run("shrink-half", shrink, 1024, image_of(2048, false), floats(1 << 20), 1024, 2, 32);
  run("shrink-quarter", shrink, 512, image_of(2048, false), floats(1 << 18), 512, 4, 128);
  run("shrink-large", shrink, 4096, image_of(8192, false), floats(1 << 24), 4096, 2, 2);

  const cudaTextureObject_t sinogram = image_of(2048, true);
  run("backproject-parallel", backproject, 4096, sinogram, floats(1 << 24), 4096, 0.F, 2048);
  run("backproject-fan", backproject, 1024, sinogram, floats(1 << 20), 1024, 3.F, 360);
  run("backproject-preview", backproject, 96, sinogram, floats(1 << 14), 96, 3.F, 2048);
  run("match-dense", match, 1024, image_of(1024, false), image_of(1024, false, true),
      floats<int>(1 << 20), 1024, 1, 3);
  run("match-blocks", match, 512, image_of(2048, false), image_of(2048, false, true),
      floats<int>(1 << 18), 512, 4, 4);
  run("match-few", match, 16, image_of(256, false), image_of(256, false, true), floats<int>(1 << 8),
      16, 1, 16);
  const cudaTextureObject_t colours = image_of<float4>(4096, false, true);
  run("key-smooth", key, 4096, image_of<float4>(4096, false), image_of(33, true, false, 33),
      floats(1 << 24), 4096, 33.F);
  run("key-noise", key, 4096, colours, image_of(129, true, false, 129), floats(1 << 24), 4096,
      129.F);
  run("key-fine", key, 2048, colours, image_of(384, true, false, 384), floats(1 << 22), 2048,
      384.F);
  run("median-smooth", median, 1024, image_of(1024, false), floats<int>(1 << 20), 1024, 3, 32);
  run("median-noise", median, 2048, image_of(2048, false, true), floats<int>(1 << 22), 2048, 2, 32);
  run("median-padded", median, 2048, image_of(2048, false), floats<int>(1 << 22), 2048, 7, 33);
  run("occlude-near", occlude, 8192, image_of(8192, false), floats(1 << 26), 8192, 2.F, 192);
  run("occlude-wide", occlude, 2048, image_of(2048, false), floats(1 << 22), 2048, 400.F, 32);
  run("occlude-preview", occlude, 64, image_of(64, false), floats(1 << 12), 64, 8.F, 1024);
  if (mode == "relieve") relieve_dram();
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
