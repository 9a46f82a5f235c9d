#pragma once

// Holds the samples of code that `advise` writes to what `image.point` and `image.linear` must
// give, which is worked out here on the CPU.

#include <cuda_fp16.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <functional>
#include <random>
#include <string>
#include <vector>

struct Place {
  float x, y, z;
};

struct Winner {
  std::string name;
  /// The format that it is given, and the one that it stores.
  std::string format;
  std::string stored;
  std::string address;
  std::string filter;
  std::array<int, 3> sides;
  int channels;
  bool has_layers;
};

/// A random image, as it is stored and as numbers.
struct Texels {
  std::vector<unsigned char> stored;
  std::vector<float> values;

  template <class T>
  void add(T bits, float value) {
    stored.resize(stored.size() + sizeof(T));
    std::memcpy(&stored[stored.size() - sizeof(T)], &bits, sizeof(T));
    values.push_back(value);
  }
};

inline bool is_of(const std::string& format, const char* kind) {
  return format.rfind(kind, 0) == 0;
}

inline Texels texels_for(const Winner& w, std::mt19937& random) {
  Texels texels;
  for (int i = 0; i < w.sides[0] * w.sides[1] * w.sides[2] * w.channels; ++i) {
    const auto bits = static_cast<unsigned short>(random());
    const float value = static_cast<float>(bits) / 65535;
    if (is_of(w.format, "f32")) texels.add(value, value);
    if (is_of(w.format, "f16")) texels.add(__half{value}, __half{value});
    if (is_of(w.format, "unorm16")) texels.add(bits, value);
    if (is_of(w.format, "unorm8"))
      texels.add(static_cast<unsigned char>(bits), static_cast<float>(bits % 256) / 255);
  }
  return texels;
}

/// The texel that `i` stands for along `axis`, or -1 for the border.
inline int addressed(const Winner& w, int i, std::size_t axis) {
  const int side = w.sides[axis];
  if (axis == 2 && w.has_layers) return i < 0 ? side - 1 : std::min(i, side - 1);
  if (i >= 0 && i < side) return i;
  if (w.address == "border") return -1;
  if (w.address == "clamp") return std::clamp(i, 0, side - 1);
  const int within = ((i % (2 * side)) + (2 * side)) % (2 * side);
  return w.address == "wrap" ? within % side : std::min(within, (2 * side) - 1 - within);
}

inline double sample_at(const Winner& w, const Texels& texels, const Place& p, int channel) {
  const std::array at{p.x, p.y, p.z};
  double sum = 0;
  for (int corner = 0; corner < 8; ++corner) {
    double weight = 1;
    int number = 0;
    for (std::size_t axis = 3; axis-- > 0;) {
      const float whole = std::floor(at[axis]) + static_cast<float>((corner >> axis) % 2);
      const int i = addressed(w, static_cast<int>(whole), axis);
      weight *= i < 0 ? 0 : 1 - std::abs(at[axis] - whole);
      number = (number * w.sides[axis]) + std::max(i, 0);
    }
    sum += weight * texels.values[(number * w.channels) + channel];
  }
  return sum;
}

/// Fractions are quarters, for which the hardware's weights are exact.
inline Place place_for(const Winner& w, std::mt19937& random) {
  constexpr int beyond = 3;
  std::array<float, 3> at{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (w.sides[axis] == 1) continue;
    const int parts = w.filter != "point" && !(axis == 2 && w.has_layers) ? 4 : 1;
    const auto draw = static_cast<float>(random() % (parts * (w.sides[axis] + (2 * beyond))));
    at[axis] = (draw / static_cast<float>(parts)) - beyond;
  }
  return {at[0], at[1], at[2]};
}

/// The filter gives a half as a half, and a normalized coordinate is not quite a quarter.
inline double most_error_of(const Winner& w) {
  if (w.filter == "linear") return 1.0 / 128;
  if (w.stored == w.format) return 1e-6;
  return is_of(w.stored, "unorm8") ? 1.0 / 500 : 1.0 / 4000;
}

template <class T>
T* on_device(const std::vector<T>& values) {
  T* memory = nullptr;
  cudaMalloc(&memory, values.size() * sizeof(T));
  cudaMemcpy(memory, values.data(), values.size() * sizeof(T), cudaMemcpyDefault);
  return memory;
}

inline int check_samples(const Winner& w, const Texels& texels, const std::vector<Place>& places,
                         const std::vector<float>& samples) {
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const Place& p = places[i / w.channels];
    const double due = sample_at(w, texels, p, static_cast<int>(i % w.channels));
    if (std::abs(samples[i] - due) <= most_error_of(w)) continue;
    std::printf("%s, %s, %s, %s, layers %d: %g for %g at %g, %g, %g (%s)\n", w.name.c_str(),
                w.stored.c_str(), w.address.c_str(), w.filter.c_str(), w.has_layers, samples[i],
                due, p.x, p.y, p.z, cudaGetErrorName(cudaGetLastError()));
    return 1;
  }
  return 0;
}

/// Runs `launch` with the texels, the places and the room for their samples, all on the device.
inline int check_with(const Winner& w,
                      const std::function<void(const void*, const Place*, float*)>& launch) {
  std::mt19937 random{1};
  const Texels texels = texels_for(w, random);
  // One for each thread. A position that the thread order leaves out keeps its NaN.
  std::vector<Place> places(30 * 20);
  for (Place& place : places) place = place_for(w, random);
  std::vector<float> samples(places.size() * w.channels, NAN);
  float* const results = on_device(samples);
  launch(on_device(texels.stored), on_device(places), results);
  cudaMemcpy(samples.data(), results, samples.size() * sizeof(float), cudaMemcpyDefault);
  return check_samples(w, texels, places, samples);
}

template <class Storage, class T>
cudaError_t fill_as(Storage& storage, cudaError_t (Storage::*fill)(const T*, cudaStream_t),
                    const void* texels) {
  return (storage.*fill)(static_cast<const T*>(texels), nullptr);
}

/// 1 if a sample is wrong, which it prints, and else 0.
template <class Storage, class Kernel>
int check(Kernel kernel, dim3 grid, dim3 block, const Winner& winner) {
  Storage storage;
  return check_with(winner, [&](const void* texels, const Place* places, float* samples) {
    if (storage.create() == cudaSuccess && fill_as(storage, &Storage::fill, texels) == cudaSuccess)
      kernel<<<grid, block>>>(storage.image, places, samples);
  });
}
