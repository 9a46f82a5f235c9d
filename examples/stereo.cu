// Stereo matching on two images of bytes. Each pixel takes the disparity at which a window around
// it differs least between the images. There is no tiling: every texel comes from a texture.
//
//   nvcc -O2 -I../include stereo.cu -o stereo && ./stereo
//   texprobe advise --source stereo.cu --kernel match --launch pair

#include <climits>
#include <cstdio>
#include <stdexcept>
#include <texprobe/capture.cuh>
#include <vector>

constexpr int image_width = 1280;
constexpr int image_height = 720;
constexpr int disparity_count = 64;
constexpr int radius = 2;

__global__ void match(cudaTextureObject_t left, cudaTextureObject_t right, unsigned char* disparity,
                      int width, int height, int disparities) {
  const int x = (blockIdx.x * blockDim.x) + threadIdx.x;
  const int y = (blockIdx.y * blockDim.y) + threadIdx.y;
  if (x >= width || y >= height) return;

  int best = 0;
  int least_cost = INT_MAX;
  for (int d = 0; d < disparities; ++d) {
    int cost = 0;
    for (int dy = -radius; dy <= radius; ++dy)
      for (int dx = -radius; dx <= radius; ++dx)
        cost += abs(tex2D<unsigned char>(left, x + dx, y + dy) -
                    tex2D<unsigned char>(right, x + dx - d, y + dy));
    if (cost < least_cost) {
      least_cost = cost;
      best = d;
    }
  }
  disparity[(y * width) + x] = best;
}

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error{cudaGetErrorString(status)};
}

// The scene is a speckled staircase that comes nearer towards the bottom of the image.
int true_disparity(int y) { return 4 + (y / 60 * 5); }

std::vector<unsigned char> make_image(bool is_right) {
  std::vector<unsigned char> pixels(image_width * image_height);
  for (int y = 0; y < image_height; ++y) {
    for (int x = 0; x < image_width; ++x) {
      unsigned speckle = (x + (is_right ? true_disparity(y) : 0) + (y * 4096)) * 2654435761U;
      speckle = (speckle ^ (speckle >> 15U)) * 2246822519U;
      pixels[(y * image_width) + x] = speckle >> 24U;
    }
  }
  return pixels;
}

cudaTextureObject_t make_texture(const std::vector<unsigned char>& pixels) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<unsigned char>();
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  check(cudaMallocArray(&resource.res.array.array, &format, image_width, image_height));
  check(cudaMemcpy2DToArray(resource.res.array.array, 0, 0, pixels.data(), image_width, image_width,
                            image_height, cudaMemcpyHostToDevice));
  cudaTextureDesc sampling{};
  for (cudaTextureAddressMode& mode : sampling.addressMode) mode = cudaAddressModeClamp;
  cudaTextureObject_t texture = 0;
  check(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  return texture;
}

int main() {
  const cudaTextureObject_t left = make_texture(make_image(false));
  const cudaTextureObject_t right = make_texture(make_image(true));
  std::vector<unsigned char> found(image_width * image_height);
  unsigned char* disparity = nullptr;
  check(cudaMalloc(&disparity, found.size()));
  check(cudaMemset(disparity, 0, found.size()));

  const dim3 block(16, 16);
  const dim3 grid(image_width / block.x, image_height / block.y);
  texprobe::capture("pair", grid, block, left, right, disparity, image_width, image_height,
                    disparity_count);
  match<<<grid, block>>>(left, right, disparity, image_width, image_height, disparity_count);
  check(cudaGetLastError());

  check(cudaMemcpy(found.data(), disparity, found.size(), cudaMemcpyDeviceToHost));
  int correct = 0;
  for (int i = 0; i < image_width * image_height; ++i)
    correct += found[i] == true_disparity(i / image_width) ? 1 : 0;
  std::printf("%d of %zu pixels have the true disparity\n", correct, found.size());
  return 0;
}
