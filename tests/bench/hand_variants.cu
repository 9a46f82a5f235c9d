// The programs of examples/, with their kernels varied by hand, as a mark for `advise`. A variant
// changes only how texels are read and how threads are arranged, and shares no code with texprobe.
// For each it prints: example, launch, variant, and the microseconds of a pass. A variant whose
// results are not the original's is reported on the standard error stream, and the status is 1.

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <texprobe/capture.cuh>
#include <vector>

// Each example gives its kernel and its data. In a namespace, its `main` is just a function.
// NOLINTBEGIN(bugprone-suspicious-include)
namespace rays {
#include "examples/raymarch.cu"
}
namespace flow {
#include "examples/advection.cu"
}
namespace stereo {
#include "examples/stereo.cu"
}
// NOLINTEND(bugprone-suspicious-include)

namespace {

using rays::check;

// The arrangement of threads.

/// In Morton order, a warp's lanes go through a tile of 8x4 by bits of x and y in turn.
enum class Lanes : std::uint8_t { rows, morton };

template <Lanes Order>
__device__ int3 place() {
  const unsigned i = (threadIdx.y * blockDim.x) + threadIdx.x;
  const unsigned tiles_in_row = blockDim.x / 8;
  const uint2 thread =
      Order == Lanes::rows
          ? uint2{threadIdx.x, threadIdx.y}
          : uint2{(i / 32 % tiles_in_row * 8) + (i & 1U) + (i >> 1U & 2U) + (i >> 2U & 4U),
                  (i / 32 / tiles_in_row * 4) + (i >> 1U & 1U) + (i >> 2U & 2U)};
  return make_int3((blockIdx.x * blockDim.x) + thread.x, (blockIdx.y * blockDim.y) + thread.y,
                   (blockIdx.z * blockDim.z) + threadIdx.z);
}

// Filtering by hand.

__device__ float blend(float a, float b, float t) { return a + (t * (b - a)); }
__device__ float4 blend(float4 a, float4 b, float t) {
  return {blend(a.x, b.x, t), blend(a.y, b.y, t), blend(a.z, b.z, t), blend(a.w, b.w, t)};
}

/// The first of the two texels around a clamped coordinate, and the weight of the second.
struct Between {
  int first;
  float weight;
};

template <int Side>
__device__ Between between(float coordinate) {
  const float inside = fminf(fmaxf(coordinate - 0.5F, 0), Side - 1);
  const float first = fminf(floorf(inside), Side - 2);
  return {static_cast<int>(first), inside - first};
}

__device__ float loaded(const unsigned char* texel) { return __ldg(texel); }
__device__ float4 loaded(const float4* texel) { return __ldg(texel); }

template <int Side, class Texel>
__device__ auto trilinear(const Texel* texels, float x, float y, float z) {
  const Between u = between<Side>(x);
  const Between v = between<Side>(y);
  const Between w = between<Side>(z);
  const Texel* const corner = texels + ((((w.first * Side) + v.first) * Side) + u.first);
  const auto row = [&](int at) {
    return blend(loaded(corner + at), loaded(corner + at + 1), u.weight);
  };
  const auto slice = [&](int at) { return blend(row(at), row(at + Side), v.weight); };
  return blend(slice(0), slice(Side * Side), w.weight);
}

// The kernels.

enum class Read : std::uint8_t { texture, lod0, gather, ldg, shared };

template <class Texel>
struct Input {
  cudaTextureObject_t texture;
  const Texel* texels;
};

template <Read By>
__device__ float density_at(Input<unsigned char> volume, float x, float y, float z) {
  if constexpr (By == Read::texture) return tex3D<float>(volume.texture, x, y, z);
  if constexpr (By == Read::lod0) return tex3DLod<float>(volume.texture, x, y, z, 0);
  return trilinear<rays::volume_side>(volume.texels, x, y, z) * (1.0F / 255);
}

template <Read By>
__device__ float4 colour_at(Input<float4> table, float x) {
  if constexpr (By == Read::texture) return tex1D<float4>(table.texture, x);
  if constexpr (By == Read::lod0) return tex1DLod<float4>(table.texture, x, 0);
  const auto [first, weight] = between<rays::table_size>(x);
  const float4* const pair = table.texels + first;
  if constexpr (By == Read::ldg) return blend(__ldg(pair), __ldg(pair + 1), weight);
  return blend(pair[0], pair[1], weight);
}

template <Lanes Order, Read Volume, Read Table>
__global__ void raymarch(Input<unsigned char> volume, Input<float4> table, float4* image, int side,
                         float step) {
  if constexpr (Table == Read::shared) {
    __shared__ float4 colours[rays::table_size];  // NOLINT(modernize-avoid-c-arrays)
    for (unsigned i = (threadIdx.y * blockDim.x) + threadIdx.x; i < rays::table_size;
         i += blockDim.x * blockDim.y)
      colours[i] = table.texels[i];
    __syncthreads();
    table.texels = colours;
  }
  const auto [x, y, z] = place<Order>();
  if (x >= side || y >= side) return;

  const rays::Camera& camera = rays::camera;
  const float u = ((2 * x) + 1.0F - side) / side;
  const float v = ((2 * y) + 1.0F - side) / side;
  const float3 eye = camera.eye;
  const float3 ray{camera.forward.x + (u * camera.right.x) + (v * camera.up.x),
                   camera.forward.y + (u * camera.right.y) + (v * camera.up.y),
                   camera.forward.z + (u * camera.right.z) + (v * camera.up.z)};
  float enter = 0;
  float leave = 1e9F;
  rays::clip(eye.x, ray.x, enter, leave);
  rays::clip(eye.y, ray.y, enter, leave);
  rays::clip(eye.z, ray.z, enter, leave);

  float4 sum{0, 0, 0, 0};
  float t = enter;
  while (t < leave && sum.w < 0.99F) {
    const float density =
        density_at<Volume>(volume, eye.x + (t * ray.x), eye.y + (t * ray.y), eye.z + (t * ray.z));
    const float4 colour = colour_at<Table>(table, (density * (rays::table_size - 1)) + 0.5F);
    const float weight = colour.w * (1 - sum.w);
    sum.x += weight * colour.x;
    sum.y += weight * colour.y;
    sum.z += weight * colour.z;
    sum.w += weight;
    t += step;
  }
  image[(y * side) + x] = sum;
}

template <Read By>
__device__ float4 cell_at(Input<float4> field, float3 at) {
  if constexpr (By == Read::texture) return tex3D<float4>(field.texture, at.x, at.y, at.z);
  if constexpr (By == Read::lod0) return tex3DLod<float4>(field.texture, at.x, at.y, at.z, 0);
  return trilinear<flow::field_side>(field.texels, at.x, at.y, at.z);
}

template <Lanes Order, Read By>
__global__ void advect(Input<float4> field, float4* next, int side, int steps, float dt) {
  const auto [x, y, z] = place<Order>();
  if (x >= side || y >= side || z >= side) return;

  float3 at{x + 0.5F, y + 0.5F, z + 0.5F};
  for (int step = 0; step < steps; ++step) {
    const float4 velocity = cell_at<By>(field, at);
    at.x -= dt * velocity.x;
    at.y -= dt * velocity.y;
    at.z -= dt * velocity.z;
  }
  next[(((z * side) + y) * side) + x] = cell_at<By>(field, at);
}

template <Read By>
__device__ int pixel_at(Input<unsigned char> image, int x, int y) {
  if constexpr (By == Read::texture) return tex2D<unsigned char>(image.texture, x, y);
  if constexpr (By == Read::lod0) return tex2DLod<unsigned char>(image.texture, x, y, 0);
  const int row = min(max(y, 0), stereo::image_height - 1);
  const int column = min(max(x, 0), stereo::image_width - 1);
  return __ldg(image.texels + (row * stereo::image_width) + column);
}

/// The pixel at (dx, dy) in the window around (x, y). Once the window's loops are unrolled, the
/// four pixels of a 2x2 square ask for the same gather, and the compiler fetches it once.
template <Read By>
__device__ int window_pixel(Input<unsigned char> image, int x, int y, int dx, int dy) {
  if constexpr (By == Read::gather) {
    const int right = (dx + stereo::radius) % 2;
    const int down = (dy + stereo::radius) % 2;
    const auto square = tex2Dgather<uchar4>(image.texture, x + dx - right + 1, y + dy - down + 1);
    if (down == 0) return right == 0 ? square.w : square.z;
    return right == 0 ? square.x : square.y;
  } else {
    return pixel_at<By>(image, x + dx, y + dy);
  }
}

template <Lanes Order, Read Left, Read Right>
__global__ void match(Input<unsigned char> left, Input<unsigned char> right,
                      unsigned char* disparity,  // NOLINT(readability-non-const-parameter)
                      int width, int height, int disparities) {
  const auto [x, y, z] = place<Order>();
  if (x >= width || y >= height) return;

  int best = 0;
  int least_cost = INT_MAX;
  for (int d = 0; d < disparities; ++d) {
    int cost = 0;
#pragma unroll
    for (int dy = -stereo::radius; dy <= stereo::radius; ++dy)
#pragma unroll
      for (int dx = -stereo::radius; dx <= stereo::radius; ++dx)
        cost += abs(window_pixel<Left>(left, x, y, dx, dy) -
                    window_pixel<Right>(right, x - d, y, dx, dy));
    if (cost < least_cost) {
      least_cost = cost;
      best = d;
    }
  }
  disparity[(y * width) + x] = best;
}

// Checking and timing.

template <class T>
T* on_device(const std::vector<T>& values) {
  T* copy = nullptr;
  check(cudaMalloc(&copy, values.size() * sizeof(T)));
  check(cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  return copy;
}

/// Counts the numbers that are further apart than `tolerance`, or are NaN.
template <class Number>
__global__ void count_differences(const Number* a, const Number* b, size_t count, float tolerance,
                                  unsigned* differences) {
  const size_t i = (size_t{blockIdx.x} * blockDim.x) + threadIdx.x;
  if (i >= count) return;
  const float difference = fabsf(static_cast<float>(a[i]) - static_cast<float>(b[i]));
  if (isnan(difference) || difference > tolerance) atomicAdd(differences, 1);
}

/// The fastest of three rounds of launches back to back, or one round if it is far from `best_us`.
float microseconds_of(const auto& launch, float best_us) {
  constexpr int launches = 3;
  cudaEvent_t start = nullptr;
  cudaEvent_t end = nullptr;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&end));
  float least_us = INFINITY;
  for (int round = 0; round < 3; ++round) {
    // The GPU is busy with this one while the timed ones are queued.
    launch();
    check(cudaEventRecord(start));
    for (int i = 0; i < launches; ++i) launch();
    check(cudaEventRecord(end));
    check(cudaEventSynchronize(end));
    float ms = 0;
    check(cudaEventElapsedTime(&ms, start, end));
    least_us = std::min(least_us, 1000 * ms / launches);
    if (least_us > 1.2F * best_us) break;
  }
  check(cudaEventDestroy(start));
  check(cudaEventDestroy(end));
  return least_us;
}

bool all_agree = true;

/// One launch of an example, whose output is `count` numbers.
template <class Number>
struct Contest {
  std::string name;
  dim3 threads;
  size_t count;
  float tolerance;
  Number* output = on_device(std::vector<Number>(count));
  Number* expected = on_device(std::vector<Number>(count));
  unsigned* differences = on_device(std::vector<unsigned>(1));
  float best_us = INFINITY;

  /// The variant named "original" must come first.
  void run(const std::string& variant, dim3 block, auto kernel, auto... arguments) {
    const dim3 grid{(threads.x + block.x - 1) / block.x, (threads.y + block.y - 1) / block.y,
                    (threads.z + block.z - 1) / block.z};
    const size_t bytes = count * sizeof(Number);
    check(cudaMemset(output, 0xff, bytes));
    const float time = microseconds_of([&] { kernel<<<grid, block>>>(arguments...); }, best_us);
    check(cudaGetLastError());
    if (variant == "original") check(cudaMemcpy(expected, output, bytes, cudaMemcpyDeviceToDevice));
    check(cudaMemset(differences, 0, sizeof(unsigned)));
    count_differences<<<(count + 255) / 256, 256>>>(output, expected, count, tolerance,
                                                    differences);
    unsigned wrong = 0;
    check(cudaMemcpy(&wrong, differences, sizeof wrong, cudaMemcpyDeviceToHost));
    const std::string label = name + " " + variant + "," + std::to_string(block.x) + "x" +
                              std::to_string(block.y) + "x" + std::to_string(block.z);
    if (wrong == 0) {
      std::printf("%s %.1f\n", label.c_str(), time);
      std::fflush(stdout);
      best_us = std::min(best_us, time);
    } else {
      std::fprintf(stderr, "%s: %u numbers differ from the original's\n", label.c_str(), wrong);
      all_agree = false;
    }
  }

  void run_blocks(const std::string& variant, const std::vector<dim3>& blocks, auto in_rows,
                  auto in_morton_order, auto... arguments) {
    for (const dim3 block : blocks) {
      run(variant + ",rows", block, in_rows, arguments...);
      if (block.x % 8 == 0 && block.y % 4 == 0)
        run(variant + ",morton", block, in_morton_order, arguments...);
    }
  }
};

std::string name_of(Read read) {
  return std::array{"texture", "lod0", "gather", "ldg", "shared"}.at(static_cast<size_t>(read));
}

/// Calls `visit` with each of `Reads`, as a type that holds it.
template <Read... Reads>
void for_each_read(const auto& visit) {
  (visit(std::integral_constant<Read, Reads>{}), ...);
}

const std::vector<dim3> flat_blocks{{16, 16}, {8, 8},  {8, 16},  {8, 32}, {16, 8}, {32, 8},
                                    {32, 16}, {4, 32}, {128, 1}, {64, 4}, {2, 64}};

void vary_raymarch() {
  using namespace rays;
  const std::vector<unsigned char> voxels = make_volume();
  const Input<unsigned char> volume{
      make_texture(voxels, {volume_side, volume_side, volume_side}, cudaReadModeNormalizedFloat),
      on_device(voxels)};
  const Input<float4> table{make_texture(make_table(), {table_size, 0, 0}, cudaReadModeElementType),
                            on_device(make_table())};
  for (const auto& [name, view] : {std::pair{"along_z", along_z}, {"along_x", along_x}}) {
    check(cudaMemcpyToSymbol(camera, &view, sizeof view));
    // The hardware's weights have 8 bits, so a ray may end one step sooner or later than with exact
    // ones. That step adds at most 0.25 of the last 0.01.
    Contest<float> contest{std::string{"raymarch "} + name,
                           {image_side, image_side},
                           4 * image_side * image_side,
                           0.005F};
    auto* const image = reinterpret_cast<float4*>(contest.output);
    contest.run("original", {16, 16}, rays::raymarch, volume.texture, table.texture, image,
                image_side, 1.0F);
    for_each_read<Read::texture, Read::lod0, Read::ldg>([&](auto by) {
      for_each_read<Read::texture, Read::lod0, Read::ldg, Read::shared>([&](auto table_by) {
        constexpr Read first = decltype(by)::value;
        constexpr Read second = decltype(table_by)::value;
        contest.run_blocks("volume=" + name_of(first) + ",table=" + name_of(second), flat_blocks,
                           ::raymarch<Lanes::rows, first, second>,
                           ::raymarch<Lanes::morton, first, second>, volume, table, image,
                           image_side, 1.0F);
      });
    });
  }
}

void vary_advection() {
  using namespace flow;
  const std::vector<float4> cells = make_field();
  const Input<float4> field{make_texture(cells), on_device(cells)};
  // Neighbours differ by under 0.1 along each axis, and the hardware's weights have 8 bits.
  Contest<float> contest{
      "advection flow", {field_side, field_side, field_side}, 4 * cells.size(), 0.002F};
  auto* const next = reinterpret_cast<float4*>(contest.output);
  contest.run("original", {8, 8, 4}, flow::advect, field.texture, next, field_side, step_count,
              time_step);
  const std::vector<dim3> blocks{{8, 8, 4},  {8, 4, 4},  {8, 8, 8},  {16, 4, 4},
                                 {16, 4, 2}, {32, 4, 1}, {32, 2, 2}, {32, 4, 2},
                                 {32, 4, 4}, {64, 2, 2}, {4, 4, 8}};
  for_each_read<Read::texture, Read::lod0, Read::ldg>([&](auto by) {
    constexpr Read read = decltype(by)::value;
    contest.run_blocks("field=" + name_of(read), blocks, ::advect<Lanes::rows, read>,
                       ::advect<Lanes::morton, read>, field, next, field_side, step_count,
                       time_step);
  });
}

void vary_stereo() {
  using namespace stereo;
  const Input<unsigned char> left{make_texture(make_image(false)), on_device(make_image(false))};
  const Input<unsigned char> right{make_texture(make_image(true)), on_device(make_image(true))};
  Contest<unsigned char> contest{
      "stereo pair", {image_width, image_height}, image_width * image_height, 0};
  contest.run("original", {16, 16}, stereo::match, left.texture, right.texture, contest.output,
              image_width, image_height, disparity_count);
  for_each_read<Read::lod0, Read::gather, Read::ldg>([&](auto left_by) {
    for_each_read<Read::texture, Read::lod0, Read::gather, Read::ldg>([&](auto right_by) {
      constexpr Read first = decltype(left_by)::value;
      constexpr Read second = decltype(right_by)::value;
      contest.run_blocks("left=" + name_of(first) + ",right=" + name_of(second), flat_blocks,
                         ::match<Lanes::rows, first, second>, ::match<Lanes::morton, first, second>,
                         left, right, contest.output, image_width, image_height, disparity_count);
    });
  });
}

}  // namespace

int main() {
  vary_raymarch();
  vary_advection();
  vary_stereo();
  return all_agree ? 0 : 1;
}
