// Semi-Lagrangian advection: each cell follows a smooth flow back in several steps, and takes what
// it finds there. A cell holds a velocity in x, y and z, and a dye in w.
//
//   nvcc -O2 -I../include advection.cu -o advection && ./advection
//   texprobe advise --source advection.cu --kernel advect --launch flow

#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <texprobe/capture.cuh>
#include <vector>

constexpr int field_side = 192;
constexpr int step_count = 8;
constexpr float time_step = 0.25F;

__global__ void advect(cudaTextureObject_t field, float4* next, int side, int steps, float dt) {
  const int x = (blockIdx.x * blockDim.x) + threadIdx.x;
  const int y = (blockIdx.y * blockDim.y) + threadIdx.y;
  const int z = (blockIdx.z * blockDim.z) + threadIdx.z;
  if (x >= side || y >= side || z >= side) return;

  float3 at{x + 0.5F, y + 0.5F, z + 0.5F};
  for (int step = 0; step < steps; ++step) {
    const auto velocity = tex3D<float4>(field, at.x, at.y, at.z);
    at.x -= dt * velocity.x;
    at.y -= dt * velocity.y;
    at.z -= dt * velocity.z;
  }
  next[(((z * side) + y) * side) + x] = tex3D<float4>(field, at.x, at.y, at.z);
}

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error{cudaGetErrorString(status)};
}

// The Arnold-Beltrami-Childress flow, in cells per unit of time.
std::vector<float4> make_field() {
  std::vector<float> sine(field_side);
  std::vector<float> cosine(field_side);
  for (int i = 0; i < field_side; ++i) {
    sine[i] = std::sin(0.05F * i);
    cosine[i] = std::cos(0.05F * i);
  }
  std::vector<float4> cells;
  cells.reserve(field_side * field_side * field_side);
  for (int z = 0; z < field_side; ++z)
    for (int y = 0; y < field_side; ++y)
      for (int x = 0; x < field_side; ++x)
        cells.push_back({(1.7F * sine[z]) + cosine[y], (1.4F * sine[x]) + (1.7F * cosine[z]),
                         sine[y] + (1.4F * cosine[x]), 1 + (sine[x] * sine[y] * sine[z])});
  return cells;
}

cudaTextureObject_t make_texture(std::vector<float4> cells) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float4>();
  cudaMemcpy3DParms copy{};
  copy.extent = {field_side, field_side, field_side};
  check(cudaMalloc3DArray(&copy.dstArray, &format, copy.extent));
  copy.srcPtr = {cells.data(), field_side * sizeof(float4), field_side, field_side};
  copy.kind = cudaMemcpyHostToDevice;
  check(cudaMemcpy3D(&copy));

  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = copy.dstArray;
  cudaTextureDesc sampling{};
  for (cudaTextureAddressMode& mode : sampling.addressMode) mode = cudaAddressModeClamp;
  sampling.filterMode = cudaFilterModeLinear;
  cudaTextureObject_t texture = 0;
  check(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  return texture;
}

int main() {
  std::vector<float4> cells = make_field();
  const size_t field_bytes = cells.size() * sizeof(float4);
  const cudaTextureObject_t field = make_texture(cells);
  float4* next = nullptr;
  check(cudaMalloc(&next, field_bytes));
  check(cudaMemset(next, 0, field_bytes));

  const dim3 block(8, 8, 4);
  const dim3 grid(field_side / block.x, field_side / block.y, field_side / block.z);
  texprobe::capture("flow", grid, block, field, next, field_side, step_count, time_step);
  advect<<<grid, block>>>(field, next, field_side, step_count, time_step);
  check(cudaGetLastError());

  check(cudaMemcpy(cells.data(), next, field_bytes, cudaMemcpyDeviceToHost));
  double dye = 0;
  for (const float4& cell : cells) dye += cell.w;
  std::printf("the mean of the dye is %.4f\n", dye / cells.size());
  return 0;
}
