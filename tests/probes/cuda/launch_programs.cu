// Kernels as people write them, for launch_test.sh. The program captures a launch of each.

#include <cstdio>
#include <random>
#include <texprobe/capture.cuh>
#include <vector>

// NOLINTBEGIN(misc-use-internal-linkage,*-c-arrays): users write kernels so.
constexpr int side = 2048;

__device__ int own_x() { return static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x); }
__device__ int own_y() { return static_cast<int>((blockIdx.y * blockDim.y) + threadIdx.y); }

// From 0 to 1 in the image, and a quarter of that beyond each edge.
__device__ float place(int n, int axis) {
  return (static_cast<float>((n * (37 + (axis * 64))) % 1021) * (1.5F / 1021)) - 0.2503F;
}

__global__ void filtered(cudaTextureObject_t line, cudaTextureObject_t plane,
                         cudaTextureObject_t box, cudaTextureObject_t layers, float4* out) {
  const int n = (own_y() * side) + own_x();
  const float u = place(own_x(), 0);
  const float v = place(own_y(), 1);
  const auto pair = tex2D<float2>(plane, u, v);
  out[n] = {tex1D<float4>(line, u).z, pair.x - pair.y, tex3D<float>(box, u, v, place(n, 2)),
            tex2DLayered<float>(layers, u, v, (n % 7) - 1)};
}

__global__ void nearest(cudaTextureObject_t list, cudaTextureObject_t bytes,
                        cudaTextureObject_t halves, cudaTextureObject_t rows, int4* out) {
  const int x = own_x();
  const int y = own_y();
  uchar2 pair;
  tex2D(&pair, bytes, (x % 80) - 8, (y % 50) - 3);
  out[(y * side) + x] = {tex1Dfetch<short>(list, x - 9), pair.x + (256 * pair.y),
                         __float_as_int(tex2D<float>(halves, 70 * place(x, 0), 40 * place(y, 1))),
                         __float_as_int(tex1DLayered<float>(rows, 90 * place(x, 0), y % 6))};
}

struct Picture {
  int width;
  int flags;
  cudaTextureObject_t texture;
  float* out;
};

template <int Radius>
__global__ void __launch_bounds__(256) in_struct(Picture picture) {
  float sum = 0;
  for (int i = -Radius; i <= Radius; ++i)
    sum += tex2D<float>(picture.texture, own_x() + i, own_y());
  picture.out[(own_y() * side) + own_x()] += sum * static_cast<float>(picture.width);
}

__global__ void tiled(cudaTextureObject_t image, float* out) {
  __shared__ float tile[16][17];
  tile[threadIdx.y][threadIdx.x] = tex2D<float>(image, own_x(), own_y());
  __syncthreads();
  float sum = 0;
  for (int i = 0; i < 64; ++i) sum += tile[(threadIdx.x + i) % 16][threadIdx.y];
  out[(own_y() * side) + own_x()] = sum;
}

__device__ float total;

__global__ void summed(cudaTextureObject_t image) {
  auto value = tex2D<float>(image, own_x(), own_y());
  for (int step = 16; step > 0; step /= 2) value += __shfl_down_sync(~0U, value, step);
  if (((threadIdx.y * blockDim.x) + threadIdx.x) % 32 == 0) atomicAdd(&total, value);
}

__global__ void to_surface(cudaTextureObject_t image, cudaSurfaceObject_t out) {
  float sum = 0;
  for (int i = 0; i < 16; ++i) sum += tex2D<float>(image, own_y() + i, own_x());
  surf2Dwrite(sum, out, 4 * own_x(), own_y());
}

// The texture unit rounds this weight to 0. Any variant that does not reads from far away.
__global__ void brittle(cudaTextureObject_t ramp, float* out) {
  float sum = 0;
  for (int i = 0; i < 32; ++i)
    sum += tex1D<float>(ramp, 0.5F + (static_cast<float>(own_x() + i) * 0x1p-21F));
  out[(own_y() * side) + own_x() + (static_cast<long>(sum * 1e6F) << 28)] = 1;
}

// Normalized coordinates on the edges of texels, where the texture unit rounds in its own way. A
// huge mark for missing data must not hide that.
__global__ void marked(cudaTextureObject_t image, float* out) {
  float sum = 0;
  for (int i = 0; i < 8; ++i)
    sum += tex2D<float>(image, static_cast<float>(own_x() + i) / 2000,
                        static_cast<float>(own_y()) / 2000);
  out[(own_y() * side) + own_x()] = own_x() == 7 ? 1e10F : sum;
}

__global__ void hidden(const cudaTextureObject_t* handles, cudaTextureObject_t image, float* out) {
  out[(own_y() * side) + own_x()] =
      tex2D<float>(handles[0], own_x(), own_y()) + tex2D<float>(image, 0, 0);
}

// NOLINTEND(misc-use-internal-linkage,*-c-arrays)

namespace {

struct Sampling {
  cudaTextureAddressMode address = cudaAddressModeClamp;
  bool interpolates = false;
  bool normalized = false;
};

template <class T>
T* on_device(const std::vector<T>& values) {
  T* memory = nullptr;
  cudaMalloc(&memory, values.size() * sizeof(T));
  cudaMemcpy(memory, values.data(), values.size() * sizeof(T), cudaMemcpyDefault);
  return memory;
}

// Random bits, of which floats get only those that leave them from 1/16 to 1.
std::vector<unsigned> texels_for(const cudaChannelFormatDesc& format, size_t count) {
  std::mt19937 random{static_cast<unsigned>(count)};
  std::vector<unsigned> words(4 * count);
  for (unsigned& word : words) {
    word = static_cast<unsigned>(random());
    if (format.f != cudaChannelFormatKindFloat) continue;
    word = format.x == 32 ? 0x3D800000 + (word >> 7) : 0x2C002C00 + (word & 0x0FFF0FFF);
  }
  return words;
}

cudaResourceDesc array_of(const cudaChannelFormatDesc& format, cudaExtent extent, unsigned flags,
                          std::vector<unsigned> words = {}) {
  cudaMemcpy3DParms copy{};
  cudaMalloc3DArray(&copy.dstArray, &format, extent, flags);
  copy.extent = {extent.width, std::max<size_t>(1, extent.height),
                 std::max<size_t>(1, extent.depth)};
  if (words.empty())
    words = texels_for(format, extent.width * copy.extent.height * copy.extent.depth);
  copy.srcPtr = {words.data(), extent.width * (format.x + format.y + format.z + format.w) / 8,
                 extent.width, copy.extent.height};
  copy.kind = cudaMemcpyDefault;
  cudaMemcpy3D(&copy);
  cudaResourceDesc resource{};
  resource.res.array.array = copy.dstArray;
  return resource;
}

cudaTextureObject_t texture_of(const cudaResourceDesc& resource, const Sampling& how = {},
                               bool as_floats = false) {
  cudaTextureDesc sampling{};
  for (cudaTextureAddressMode& mode : sampling.addressMode) mode = how.address;
  sampling.filterMode = how.interpolates ? cudaFilterModeLinear : cudaFilterModePoint;
  sampling.normalizedCoords = how.normalized ? 1 : 0;
  sampling.readMode = as_floats ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
  return texture;
}

}  // namespace

int main() {
  const dim3 block(16, 16);
  const dim3 grid(side / 16, side / 16);
  float* const out = on_device(std::vector<float>(4 * side * side));
  const cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>();

  const std::vector<std::string> modes{"wrap", "clamp", "mirror", "border"};
  for (size_t mode = 0; mode < modes.size(); ++mode) {
    const Sampling how{static_cast<cudaTextureAddressMode>(mode), true, true};
    texprobe::capture(
        "filtered-" + modes[mode], grid, block,
        texture_of(array_of(cudaCreateChannelDesc<float4>(), {50, 0, 0}, 0), how),
        texture_of(array_of(cudaCreateChannelDesc<ushort2>(), {33, 20, 0}, 0), how, true),
        texture_of(array_of(cudaCreateChannelDesc<unsigned char>(), {20, 9, 14}, 0), how, true),
        texture_of(array_of(cudaCreateChannelDescHalf(), {31, 16, 5}, cudaArrayLayered), how),
        reinterpret_cast<float4*>(out));
  }
  cudaResourceDesc list{};
  list.resType = cudaResourceTypeLinear;
  list.res.linear = {on_device(texels_for({}, 900)), cudaCreateChannelDesc<short>(), 1800};
  cudaResourceDesc pitched{};
  pitched.resType = cudaResourceTypePitch2D;
  pitched.res.pitch2D = {on_device(texels_for({}, 2048)), cudaCreateChannelDesc<uchar2>(), 61, 40,
                         512};
  for (const cudaTextureAddressMode mode : {cudaAddressModeClamp, cudaAddressModeBorder}) {
    texprobe::capture(
        "nearest-" + modes[mode], grid, block, texture_of(list), texture_of(pitched, {mode}),
        texture_of(array_of(cudaCreateChannelDescHalf(), {70, 40, 0}, 0), {mode}),
        texture_of(array_of(cudaCreateChannelDesc<unsigned char>(), {90, 0, 5}, cudaArrayLayered),
                   {mode}, true),
        reinterpret_cast<int4*>(out));
  }

  const cudaTextureObject_t image = texture_of(array_of(floats, {side, side, 0}, 0));
  // A width of 1 beside flags of 0 looks like the first texture's handle.
  texprobe::capture("in_struct", grid, block, Picture{1, 0, image, out});
  texprobe::capture("tiled", grid, block, image, out);
  texprobe::capture("summed", grid, block, image, texprobe::constant("total", total));
  const cudaResourceDesc canvas = array_of(floats, {side, side, 0}, cudaArraySurfaceLoadStore);
  cudaSurfaceObject_t surface = 0;
  cudaCreateSurfaceObject(&surface, &canvas);
  texprobe::capture("to_surface", grid, block, image, surface);
  texprobe::capture(
      "brittle", grid, block,
      texture_of(array_of(floats, {2, 0, 0}, 0, {0, 0x3F800000}), {cudaAddressModeClamp, true}),
      out);
  texprobe::capture(
      "marked", grid, block,
      texture_of(array_of(floats, {1000, 1000, 0}, 0), {cudaAddressModeClamp, false, true}), out);
  texprobe::capture("hidden", grid, block, on_device(std::vector{image}), image, out);
  return 0;
}
