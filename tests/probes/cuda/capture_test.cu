// Captures every kind of argument, and holds the files to what was put on the GPU.
// Usage: capture_test [FOLDER], which keeps the launches there. Status 77 is a skip.

#include <cuda_fp16.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <limits>
#include <numeric>
#include <sstream>
#include <string>
#include <texprobe/capture.cuh>
#include <vector>

namespace {

namespace fs = std::filesystem;

int failures = 0;

void expect(bool holds, const std::string& claim) {
  if (holds) return;
  std::cout << "FAILED: " << claim << '\n';
  ++failures;
}

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error{cudaGetErrorString(status)};
}

std::string read(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream{file, std::ios::binary}.rdbuf();
  return text.str();
}

/// `wanted` has apostrophes in place of quotation marks.
void expect_json(const fs::path& folder, std::string wanted) {
  std::ranges::replace(wanted, '\'', '"');
  const std::string json = read(folder / "launch.json");
  expect(json.find(wanted) != std::string::npos, folder.string() + " has " + wanted + ":\n" + json);
}

void expect_npy(const fs::path& file, const std::string& type, const std::string& shape,
                const std::string& numbers) {
  const std::string bytes = read(file);
  const std::string header =
      "{'descr': '<" + type + "', 'fortran_order': False, 'shape': (" + shape + ",)}";
  const bool has_header =
      bytes.starts_with("\x93NUMPY\x01") && bytes.substr(10).starts_with(header);
  expect(has_header, file.string() + " begins with " + header);
  if (!has_header) return;
  const std::size_t start = 10 + static_cast<unsigned char>(bytes[8]) + (256 * bytes[9]);
  expect(start % 64 == 0 && bytes[start - 1] == '\n' && bytes.substr(start) == numbers,
         file.string() + " holds the numbers");
}

/// The prime period tells one row or slice from another.
std::string pattern(std::size_t count) {
  std::string bytes(count, '\0');
  for (std::size_t i = 0; i < count; ++i) bytes[i] = static_cast<char>(i % 251);
  return bytes;
}

template <class T>
std::string bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <class T>
T* filled(T* memory, std::size_t bytes) {
  check(cudaMemcpy(static_cast<void*>(memory), pattern(bytes).data(), bytes, cudaMemcpyDefault));
  return memory;
}

template <class T>
T* allocated(std::size_t bytes) {
  T* memory = nullptr;
  check(cudaMalloc(&memory, bytes));
  return filled(memory, bytes);
}

cudaResourceDesc array_of(cudaChannelFormatDesc format, cudaExtent extent, unsigned flags = 0) {
  cudaMemcpy3DParms copy{};
  check(cudaMalloc3DArray(&copy.dstArray, &format, extent, flags));
  copy.extent = {extent.width, std::max(extent.height, 1UL), std::max(extent.depth, 1UL)};
  const std::size_t row_bytes = extent.width * (format.x + format.y + format.z + format.w) / 8;
  std::string texels = pattern(row_bytes * copy.extent.height * copy.extent.depth);
  copy.srcPtr = {texels.data(), row_bytes, extent.width, copy.extent.height};
  copy.kind = cudaMemcpyHostToDevice;
  check(cudaMemcpy3D(&copy));
  return {.resType = cudaResourceTypeArray, .res = {.array = {copy.dstArray}}};
}

template <class Texel>
cudaResourceDesc array_of(cudaExtent extent, unsigned flags = 0) {
  return array_of(cudaCreateChannelDesc<Texel>(), extent, flags);
}

cudaTextureObject_t texture_of(const cudaResourceDesc& resource,
                               const cudaTextureDesc& sampling = {},
                               const cudaResourceViewDesc* view = nullptr) {
  cudaTextureObject_t texture = 0;
  check(cudaCreateTextureObject(&texture, &resource, &sampling, view));
  return texture;
}

/// What a capture says on the standard error stream, and whether it succeeds.
std::pair<std::string, bool> outcome(const fs::path& folder, const auto&... arguments) {
  const std::ostringstream said;
  std::streambuf* const usual = std::cerr.rdbuf(said.rdbuf());
  const bool written = texprobe::capture(folder, 1, 1, arguments...);
  std::cerr.rdbuf(usual);
  return {said.str(), written};
}

void expect_refusal(const std::string& words, const fs::path& folder, const auto&... arguments) {
  const auto [said, written] = outcome(folder, arguments...);
  expect(!written && said.find(words) != std::string::npos, "it says " + words + ", not " + said);
}

void numbers_keep_their_type_and_bits() {
  enum class Mode : std::int16_t { back = -2, far = 1000 };
  const float infinity = std::numeric_limits<float>::infinity();
  texprobe::capture("numbers", dim3{4, 3, 2}, 64, -128, texprobe::shared_bytes(512), 0.1F, -0.0,
                    true, Mode::back, uchar2{1, 255}, float3{1, 2.5F, 3}, 0x100000001ULL,
                    float2{1, infinity}, nullptr, static_cast<float*>(nullptr));
  expect_json("numbers", R"({'schema': 'texprobe.launch/1',
 'grid': [4, 3, 2],
 'block': [64, 1, 1],
 'shared_bytes': 512,
 'arguments': [
  {'value': -128, 'type': 'int32'},
  {'value': 0.100000001, 'type': 'float32'},
  {'value': -0.0, 'type': 'float64'},
  {'value': 1, 'type': 'bool'},
  {'value': -2, 'type': 'int16'},
  {'value': [1, 255], 'type': 'uint8'},
  {'value': [1, 2.5, 3], 'type': 'float32'},
  {'value': 4294967297, 'type': 'uint64'},
  {'bytes': 'argument8.bin'},
  {'value': 0, 'type': 'uint64'},
  {'value': 0, 'type': 'uint64'}],
 'constants': {}})");
  expect(read("numbers/argument8.bin") == bytes_of(float2{1, infinity}), "infinity is in bytes");
}

void a_pointer_brings_its_whole_allocation() {
  const auto* const vectors = allocated<float4>(160);
  int* managed = nullptr;
  check(cudaMallocManaged(&managed, 400));
  double* pinned = nullptr;
  check(cudaMallocHost(&pinned, 800));
  std::uint16_t* pooled = nullptr;
  check(cudaMallocAsync(&pooled, 600, nullptr));
  float* pitched = nullptr;
  std::size_t pitch = 0;
  check(cudaMallocPitch(&pitched, &pitch, 100, 3));
  // Over two of the pieces in which it is copied.
  constexpr std::size_t large = 40'000'001;
  texprobe::capture("pointers", 1, 1, vectors + 2, vectors + 10, filled(managed, 400) + 1,
                    filled(pinned, 800) + 1, filled(pooled, 600) + 1, filled(pitched, 3 * pitch),
                    allocated<void>(large), allocated<__half2>(8), allocated<int>(7));
  const auto expect_pointer = [](const std::string& file, const std::string& offset) {
    expect_json("pointers", "{'array': '" + file + "', 'buffer': '" + file +
                                "', 'offset_bytes': " + offset + "}");
  };
  expect_pointer("argument0.npy", "32");
  expect_pointer("argument0.npy", "160");
  expect_pointer("argument2.npy", "4");
  expect_pointer("argument3.npy", "8");
  expect_pointer("argument4.npy", "2");
  expect_npy("pointers/argument0.npy", "f4", "40", pattern(160));
  expect_npy("pointers/argument2.npy", "i4", "100", pattern(400));
  expect_npy("pointers/argument3.npy", "f8", "100", pattern(800));
  expect_npy("pointers/argument4.npy", "u2", "300", pattern(600));
  expect_npy("pointers/argument5.npy", "f4", std::to_string(3 * pitch / 4), pattern(3 * pitch));
  expect_npy("pointers/argument6.npy", "u1", std::to_string(large), pattern(large));
  expect_npy("pointers/argument7.npy", "f2", "4", pattern(8));
  expect_npy("pointers/argument8.npy", "u1", "7", pattern(7));
}

void arrays_keep_their_shape_and_sampling() {
  const cudaTextureDesc filtered{
      .addressMode = {cudaAddressModeMirror, cudaAddressModeBorder, cudaAddressModeClamp},
      .filterMode = cudaFilterModeLinear,
      .readMode = cudaReadModeNormalizedFloat,
      .borderColor = {1, 1, 0, 1},
      .normalizedCoords = 1};
  const cudaResourceDesc stored = array_of<int2>({5, 3, 0}, cudaArraySurfaceLoadStore);
  cudaSurfaceObject_t surface = 0;
  check(cudaCreateSurfaceObject(&surface, &stored));
  const cudaChannelFormatDesc snorm =
      cudaCreateChannelDesc<cudaChannelFormatKindSignedNormalized16X2>();
  texprobe::capture("arrays", 1, 1, texture_of(array_of<uchar4>({5, 4, 3}), filtered),
                    texture_of(array_of<float4>({9, 0, 0})),
                    texture_of(array_of(cudaCreateChannelDescHalf2(), {7, 2, 0})),
                    texture_of(array_of<std::int16_t>({6, 0, 3}, cudaArrayLayered)),
                    texture_of(array_of<unsigned>({6, 2, 3}, cudaArrayLayered)), surface,
                    texture_of(array_of<float>({3000, 1500, 0})),
                    texture_of(array_of(snorm, {4, 2, 0}), filtered));
  expect_json("arrays",
              "{'texture': 'argument0.npy', 'channels': 4, 'memory': 'array', 'filter': 'linear', "
              "'read': 'normalized', 'normalized_coordinates': true, "
              "'address': ['mirror', 'border', 'clamp'], 'border': [1, 1, 0, 1]}");
  expect_json("arrays",
              "'argument3.npy', 'channels': 1, 'layered': true, 'memory': 'array', "
              "'filter': 'point', 'read': 'element', 'normalized_coordinates': false");
  expect_json("arrays", "'argument4.npy', 'channels': 1, 'layered': true");
  expect_json("arrays", "{'surface': 'argument5.npy', 'channels': 2}");
  expect_json("arrays",
              "'argument7.npy', 'channels': 2, 'memory': 'array', 'filter': 'linear', "
              "'read': 'normalized'");
  expect_npy("arrays/argument0.npy", "u1", "3,4,5,4", pattern(240));
  expect_npy("arrays/argument1.npy", "f4", "9,4", pattern(144));
  expect_npy("arrays/argument2.npy", "f2", "2,7,2", pattern(56));
  expect_npy("arrays/argument3.npy", "i2", "3,6", pattern(36));
  expect_npy("arrays/argument4.npy", "u4", "3,2,6", pattern(144));
  expect_npy("arrays/argument5.npy", "i4", "3,5,2", pattern(120));
  expect_npy("arrays/argument6.npy", "f4", "1500,3000", pattern(18'000'000));
  expect_npy("arrays/argument7.npy", "i2", "2,4,2", pattern(32));
}

void textures_in_plain_memory_lose_their_padding() {
  cudaResourceDesc pitched{.resType = cudaResourceTypePitch2D};
  pitched.res.pitch2D = {allocated<void>(1024), cudaCreateChannelDesc<std::uint8_t>(), 10, 2, 512};
  cudaResourceDesc linear{.resType = cudaResourceTypeLinear};
  linear.res.linear = {allocated<void>(1024), cudaCreateChannelDesc<float2>(), 80};
  texprobe::capture("plain", 1, 1, texture_of(pitched), texture_of(linear));
  expect_json("plain", "'argument0.npy', 'channels': 1, 'memory': 'pitched', 'pitch_bytes': 512");
  expect_json("plain", "'argument1.npy', 'channels': 2, 'memory': 'linear', 'filter'");
  expect_npy("plain/argument0.npy", "u1", "2,10", pattern(10) + pattern(522).substr(512));
  expect_npy("plain/argument1.npy", "f4", "10,2", pattern(80));
}

void a_border_keeps_its_colour() {
  cudaResourceDesc pitched{.resType = cudaResourceTypePitch2D};
  pitched.res.pitch2D = {allocated<void>(1024), cudaCreateChannelDesc<float2>(), 10, 2, 512};
  cudaTextureDesc sampling{.addressMode = {cudaAddressModeBorder}, .borderColor = {0.1F, -7, 5, 5}};
  for (const cudaResourceDesc& resource :
       {pitched, array_of<float2>({5, 0, 0}), array_of<float2>({5, 4, 0}),
        array_of<float2>({5, 4, 3}), array_of<float2>({5, 0, 3}, cudaArrayLayered),
        array_of<float2>({5, 4, 3}, cudaArrayLayered)}) {
    for (const cudaTextureFilterMode filter : {cudaFilterModePoint, cudaFilterModeLinear}) {
      sampling.filterMode = filter;
      texprobe::capture("border", 1, 1, texture_of(resource, sampling));
      expect_json("border", "'border': [0.100000001, -7]}");
    }
  }
  // The float whose bits are the whole number 1.
  sampling.borderColor[0] = std::numeric_limits<float>::denorm_min();
  sampling.filterMode = cudaFilterModePoint;
  texprobe::capture("border", 1, 1, texture_of(array_of<std::uint8_t>({5, 4, 0}), sampling));
  expect_json("border", "'border': [1.40129846e-45]}");
}

struct Scene {
  std::size_t step;
  const float* data;
  cudaTextureObject_t texture;
  std::uint64_t like_a_handle;
  const void* host;
};

__constant__ std::array<float, 6> weights;
__device__ Scene scene_on_device;

void structs_and_constants_bring_what_they_refer_to() {
  const cudaTextureObject_t texture = texture_of(array_of<float>({4, 2, 0}));
  const Scene scene{1U << 30U, allocated<float>(64) + 3, texture, texture + (1ULL << 32U),
                    &failures};
  check(cudaMemcpyToSymbol(weights, pattern(24).data(), 24));
  check(cudaMemcpyToSymbol(scene_on_device, &scene, sizeof scene));
  texprobe::capture("structs", 1, 1, texprobe::constant("weights", weights), scene,
                    texprobe::constant("inner::scene", scene_on_device));
  const std::string fields =
      ".bin', 'fields': [{'at_byte': 8, 'array': 'argument0_byte8.npy', "
      "'buffer': 'argument0_byte8.npy', 'offset_bytes': 12}, "
      "{'at_byte': 16, 'texture': 'argument0_byte16.npy', ";
  expect_json("structs", "{'bytes': 'argument0" + fields);
  expect_json("structs", "'inner::scene': {'bytes': 'constant1" + fields);
  expect_json("structs", "'weights': {'bytes': 'constant0.bin'}");
  const std::string json = read("structs/launch.json");
  expect(json.find(": 24") == std::string::npos && json.find(": 32") == std::string::npos,
         "a large number and a host pointer stay numbers");
  expect(read("structs/argument0.bin") == bytes_of(scene), "a struct keeps its bytes");
  expect(read("structs/constant1.bin") == bytes_of(scene), "so does a __device__ variable");
  expect(read("structs/constant0.bin") == pattern(24), "so does a __constant__ variable");
  expect_npy("structs/argument0_byte8.npy", "u1", "64", pattern(64));
  expect_npy("structs/argument0_byte16.npy", "f4", "2,4", pattern(32));

  check(cudaDestroyTextureObject(texture));
  texprobe::capture("destroyed", 1, 1, texture);
  expect_json("destroyed", "{'value': " + std::to_string(texture) + ", 'type': 'uint64'}");
}

void what_a_launch_cannot_hold_is_named() {
  const std::vector<float> host(4);
  expect_refusal("argument 1: it points to the host's", "refused", 0, host.data());
  expect_refusal("argument 0: it points to pointers", "refused", allocated<float*>(8));
  expect_refusal("constant \"failures\"", "refused", texprobe::constant("failures", failures));
  expect_refusal("not the name", "refused", texprobe::constant("a b", weights));
  expect_refusal("argument 0: it is a cubemap", "refused",
                 texture_of(array_of<float>({4, 4, 6}, cudaArrayCubemap)));
  expect_refusal("argument 0: it converts from sRGB", "refused",
                 texture_of(array_of<uchar4>({4, 4, 0}),
                            {.readMode = cudaReadModeNormalizedFloat, .sRGB = 1}));
  const cudaResourceViewDesc view{cudaResViewFormatUnsignedBlockCompressed1, 16, 16};
  expect_refusal("compressed", "refused", texture_of(array_of<uint2>({4, 4, 0}), {}, &view));

  cudaResourceDesc blocks{.resType = cudaResourceTypeArray};
  const auto bc1 = cudaCreateChannelDesc<cudaChannelFormatKindUnsignedBlockCompressed1>();
  check(cudaMallocArray(&blocks.res.array.array, &bc1, 16, 16));
  expect_refusal("compressed", "refused",
                 texture_of(blocks, {.readMode = cudaReadModeNormalizedFloat}));

  cudaResourceDesc levels{.resType = cudaResourceTypeMipmappedArray};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  check(cudaMallocMipmappedArray(&levels.res.mipmap.mipmap, &format, {8, 8, 0}, 2));
  const cudaTextureObject_t mipmap = texture_of(levels, {.normalizedCoords = 1});
  expect_refusal("argument 0: it is a mipmap", "refused", mipmap);
  expect(!fs::exists("refused"), "a refusal writes nothing");

  const auto [said, written] = outcome("kept", Scene{.texture = mipmap});
  expect(written && said.find("byte 16 of argument 0") != std::string::npos,
         "a word that only may be a mipmap gets a note, not " + said);
}

void only_an_earlier_capture_is_replaced() {
  const auto* const data = allocated<float>(16);
  texprobe::capture("again", 1, 1, data, data, Scene{});
  std::ofstream{"again/argument1.npy"} << "mine";
  expect(texprobe::capture("again", 1, 1, data), "a capture replaces a capture");
  expect(!fs::exists("again/argument2.bin"), "its stale files go");
  expect_refusal("argument1.npy", "again", 0, data);
  expect(read("again/argument1.npy") == "mine", "another file stays");
  expect_npy("again/argument0.npy", "f4", "4", pattern(16));

  std::ofstream{"again/launch.json", std::ios::app} << ' ';
  expect_refusal("launch.json", "again", data);
  fs::create_directory("written");
  const std::string by_hand = R"({"schema": "texprobe.launch/1"})";
  std::ofstream{"written/launch.json"} << by_hand;
  expect_refusal("launch.json", "written", data);
  expect(read("written/launch.json") == by_hand, "a user's launch stays");
  expect_refusal("written/launch.json", "written/launch.json", data);
}

void the_last_error_is_the_programs_own() {
  expect(cudaGetLastError() == cudaSuccess, "captures and refusals leave no error");
  const cudaTextureObject_t bordered =
      texture_of(array_of<float>({4, 4, 0}), {.addressMode = {cudaAddressModeBorder}});
  static_cast<void>(cudaSetDevice(-1));
  expect(texprobe::capture("error", 1, 1, 123456ULL, Scene{.step = 99999, .host = &failures},
                           bordered),
         "an earlier error does not stop a capture");
  expect(cudaGetLastError() == cudaErrorInvalidDevice, "an earlier error stays");
}

}  // namespace

int main(int argc, char** argv) {
  if (int devices = 0; cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) return 77;
  const fs::path work =
      argc > 1 ? argv[1] : fs::temp_directory_path() / ("capture_test" + std::to_string(getpid()));
  if (!fs::create_directory(work)) throw std::runtime_error{work.string() + " exists already"};
  fs::current_path(work);
  for (const auto test :
       {numbers_keep_their_type_and_bits, a_pointer_brings_its_whole_allocation,
        arrays_keep_their_shape_and_sampling, textures_in_plain_memory_lose_their_padding,
        a_border_keeps_its_colour, structs_and_constants_bring_what_they_refer_to,
        what_a_launch_cannot_hold_is_named, only_an_earlier_capture_is_replaced,
        the_last_error_is_the_programs_own}) {
    try {
      test();
    } catch (const std::exception& fault) {
      expect(false, std::string{"a test's set-up works: "} + fault.what());
    }
  }
  if (argc == 1) fs::remove_all(work);
  std::cout << failures << " failures\n";
  return failures == 0 ? 0 : 1;
}
