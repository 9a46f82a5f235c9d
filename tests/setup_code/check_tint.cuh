#pragma once

// The data of tests/fixtures/launch-1, and the results of its kernel as it is.

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "tint.cu"

class Scene {
 public:
  Scene() {
    int gpus = 0;
    if (cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) std::exit(77);
    std::vector<float> values(24 * 128);
    for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i * 7 % 23) / 23;
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D = {nullptr, cudaCreateChannelDesc<float>(), 40, 24, 512};
    cudaMalloc(&resource.res.pitch2D.devPtr, 24 * 512);
    cudaMemcpy(resource.res.pitch2D.devPtr, values.data(), 24 * 512, cudaMemcpyDefault);
    cudaTextureDesc sampling{};
    sampling.filterMode = cudaFilterModeLinear;
    cudaCreateTextureObject(&image, &resource, &sampling, nullptr);
    sampling.addressMode[0] = cudaAddressModeBorder;
    cudaCreateTextureObject(&other, &resource, &sampling, nullptr);

    sampling.addressMode[0] = cudaAddressModeClamp;
    for (int i = 0; i < 64; ++i) values[i] = static_cast<float>(i) / 64;
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float4>();
    resource = {};
    cudaMallocArray(&resource.res.array.array, &format, 16);
    cudaMemcpy2DToArray(resource.res.array.array, 0, 0, values.data(), 256, 256, 1,
                        cudaMemcpyDefault);
    cudaCreateTextureObject(&palette.colours, &resource, &sampling, nullptr);
    cudaMalloc(&palette.out, due_.size() * sizeof(float));
    const float2 both{0.5F, 2};
    cudaMemcpyToSymbol(gains, &both, sizeof both);
    tint<<<grid, dim3(16, 16)>>>(image, palette, 80);
    due_ = results();
    expect(due_[4 * 85] > 0, "the kernel as it is");
  }

  void expect(bool holds, const char* what) {
    if (holds) return;
    std::printf("wrong: %s\n", what);
    status = 1;
  }

  /// Neighbours in the table differ by 1/16, and the texture unit's weights have 8 bits.
  void check(cudaError_t launched, const char* reading) {
    const std::vector<float> got = results();
    bool near = launched == cudaSuccess;
    for (size_t i = 0; i < got.size(); ++i) near &= std::abs(got[i] - due_[i]) <= 1.F / 16 / 256;
    expect(near, reading);
  }

  /// A kernel that shares a helper with the tuned one must still reach each pixel once.
  void check_other(void (*kernel)(unsigned*)) {
    kernel<<<dim3(10, 10), dim3(8, 8)>>>(reinterpret_cast<unsigned*>(palette.out));
    const std::vector<float> counts = results();
    const std::vector<unsigned> ones(80 * 80, 1);
    expect(std::memcmp(counts.data(), ones.data(), ones.size() * sizeof(unsigned)) == 0,
           "another kernel");
  }

  cudaTextureObject_t with_border(float colour) const {
    cudaResourceDesc resource{};
    cudaGetTextureObjectResourceDesc(&resource, image);
    cudaTextureDesc sampling{};
    sampling.filterMode = cudaFilterModeLinear;
    sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeBorder;
    sampling.borderColor[0] = colour;
    cudaTextureObject_t texture = 0;
    cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
    return texture;
  }

  dim3 grid{5, 3};
  cudaTextureObject_t image = 0;
  cudaTextureObject_t other = 0;
  Palette palette{15, 0, 0, nullptr};
  int status = 0;

 private:
  std::vector<float> results() {
    std::vector<float> values(due_.size());
    expect(cudaMemcpy(values.data(), palette.out, values.size() * sizeof(float),
                      cudaMemcpyDefault) == cudaSuccess,
           "a fault");
    cudaMemset(palette.out, 0, values.size() * sizeof(float));
    return values;
  }

  /// With room for the rows that a variant must not write.
  std::vector<float> due_ = std::vector<float>(4 * 80 * 80);
};
