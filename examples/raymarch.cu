// A volume ray marcher with a colour table, a camera and early termination. It captures two
// launches, since the best way to read a volume depends on the direction of the rays.
//
//   nvcc -O2 -I../include raymarch.cu -o raymarch && ./raymarch
//   texprobe advise --source raymarch.cu --kernel raymarch --launch along_z --launch along_x

#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <texprobe/capture.cuh>
#include <vector>

constexpr int volume_side = 512;
constexpr int table_size = 256;
constexpr int image_side = 1024;

// In voxels. The ray of the image's middle goes `forward`, and those of its edges add `right` or
// `up` to that.
struct Camera {
  float3 eye, forward, right, up;
};

__constant__ Camera camera;

// Narrows the part of a ray from `enter` to `leave` to what is inside the volume along one axis.
__device__ void clip(float eye, float direction, float& enter, float& leave) {
  const float low = -eye / direction;
  const float high = (volume_side - eye) / direction;
  enter = fmaxf(enter, fminf(low, high));
  leave = fminf(leave, fmaxf(low, high));
}

__global__ void raymarch(cudaTextureObject_t volume, cudaTextureObject_t table, float4* image,
                         int side, float step) {
  const int x = (blockIdx.x * blockDim.x) + threadIdx.x;
  const int y = (blockIdx.y * blockDim.y) + threadIdx.y;
  if (x >= side || y >= side) return;

  const float u = ((2 * x) + 1.0F - side) / side;
  const float v = ((2 * y) + 1.0F - side) / side;
  const float3 eye = camera.eye;
  const float3 ray{camera.forward.x + (u * camera.right.x) + (v * camera.up.x),
                   camera.forward.y + (u * camera.right.y) + (v * camera.up.y),
                   camera.forward.z + (u * camera.right.z) + (v * camera.up.z)};
  float enter = 0;
  float leave = 1e9F;
  clip(eye.x, ray.x, enter, leave);
  clip(eye.y, ray.y, enter, leave);
  clip(eye.z, ray.z, enter, leave);

  float4 sum{0, 0, 0, 0};
  float t = enter;
  while (t < leave && sum.w < 0.99F) {
    const auto density =
        tex3D<float>(volume, eye.x + (t * ray.x), eye.y + (t * ray.y), eye.z + (t * ray.z));
    const auto colour = tex1D<float4>(table, (density * (table_size - 1)) + 0.5F);
    const float weight = colour.w * (1 - sum.w);
    sum.x += weight * colour.x;
    sum.y += weight * colour.y;
    sum.z += weight * colour.z;
    sum.w += weight;
    t += step;
  }
  image[(y * side) + x] = sum;
}

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error{cudaGetErrorString(status)};
}

// Smooth clouds, with the grain of a scan.
std::vector<unsigned char> make_volume() {
  std::vector<float> wave(3 * volume_side);
  for (size_t i = 0; i < wave.size(); ++i)
    wave[i] = (0.7F * std::sin(0.021F * i)) + (0.3F * std::sin(0.083F * i));
  std::vector<unsigned char> voxels;
  voxels.reserve(size_t{volume_side} * volume_side * volume_side);
  unsigned grain = 1;
  for (int z = 0; z < volume_side; ++z) {
    for (int y = 0; y < volume_side; ++y) {
      for (int x = 0; x < volume_side; ++x) {
        grain = (grain * 1664525) + 1013904223;
        const float cloud = (wave[x] * wave[y + 100]) + (wave[z + 200] * wave[x + y + z]);
        voxels.push_back(static_cast<unsigned char>(124 + (60 * cloud) + (grain >> 29U)));
      }
    }
  }
  return voxels;
}

// From blue and clear to red and dense.
std::vector<float4> make_table() {
  std::vector<float4> colours(table_size);
  for (int i = 0; i < table_size; ++i) {
    const float density = i / (table_size - 1.0F);
    colours[i] = {density, 4 * density * (1 - density), 1 - density,
                  0.25F * std::pow(density, 5.0F)};
  }
  return colours;
}

constexpr Camera along_z{{256, 256, -768}, {0, 0, 1}, {0.25F, 0, 0}, {0, 0.25F, 0}};
constexpr Camera along_x{{-768, 256, 256}, {1, 0, 0}, {0, 0, 0.25F}, {0, 0.25F, 0}};

// A filtered texture. One with a single axis has a height and a depth of 0.
template <class Texel>
cudaTextureObject_t make_texture(std::vector<Texel> texels, cudaExtent extent,
                                 cudaTextureReadMode read) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>();
  cudaMemcpy3DParms copy{};
  check(cudaMalloc3DArray(&copy.dstArray, &format, extent));
  copy.extent = extent.height > 0 ? extent : cudaExtent{extent.width, 1, 1};
  copy.srcPtr = {texels.data(), extent.width * sizeof(Texel), extent.width, copy.extent.height};
  copy.kind = cudaMemcpyHostToDevice;
  check(cudaMemcpy3D(&copy));

  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = copy.dstArray;
  cudaTextureDesc sampling{};
  for (cudaTextureAddressMode& mode : sampling.addressMode) mode = cudaAddressModeClamp;
  sampling.filterMode = cudaFilterModeLinear;
  sampling.readMode = read;
  cudaTextureObject_t texture = 0;
  check(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  return texture;
}

int main() {
  const cudaTextureObject_t volume = make_texture(
      make_volume(), {volume_side, volume_side, volume_side}, cudaReadModeNormalizedFloat);
  const cudaTextureObject_t table =
      make_texture(make_table(), {table_size, 0, 0}, cudaReadModeElementType);
  std::vector<float4> pixels(image_side * image_side);
  const size_t image_bytes = pixels.size() * sizeof(float4);
  float4* image = nullptr;
  check(cudaMalloc(&image, image_bytes));

  const dim3 block(16, 16);
  const dim3 grid(image_side / block.x, image_side / block.y);
  const auto render = [&](const char* name, Camera view) {
    check(cudaMemcpyToSymbol(camera, &view, sizeof view));
    check(cudaMemset(image, 0, image_bytes));
    texprobe::capture(name, grid, block, volume, table, image, image_side, 1.0F,
                      texprobe::constant("camera", camera));
    raymarch<<<grid, block>>>(volume, table, image, image_side, 1.0F);
    check(cudaGetLastError());
    check(cudaMemcpy(pixels.data(), image, image_bytes, cudaMemcpyDeviceToHost));
    int opaque = 0;
    for (const float4& pixel : pixels) opaque += pixel.w >= 0.99F ? 1 : 0;
    std::printf("%s: %d of %zu rays ended early\n", name, opaque, pixels.size());
  };
  render("along_z", along_z);
  render("along_x", along_x);
  return 0;
}
